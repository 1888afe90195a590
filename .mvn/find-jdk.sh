# Sourced by mvnw and both roundhouse scripts: exports JAVA_HOME as a JDK 25 or later, or exits.
# Looks at JAVA_HOME, the java on the PATH, then the usual install folders.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] &&
    [ "$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")" -ge 25 ] 2>/dev/null
}

find_jdk_25() {
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
  for jdk in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$jdk"; then
      echo "$jdk"
      return
    fi
  done
  return 1
}

JAVA_HOME=$(find_jdk_25) || {
  echo "Roundhouse needs JDK 25 or later: install one (such as temurin-25-jdk or openjdk-25-jdk), or set JAVA_HOME to it." >&2
  exit 1
}
export JAVA_HOME
