# Sourced last by the checkout's roundhouse and the archive's bin/roundhouse, which have set JAVA_HOME,
# root and classpath. Replaces the shell with the launcher's JVM, on the start-up cache if there is one.

case $root in *:*)
  echo "roundhouse: Java cannot load classes from a path with a colon: move $root" >&2
  exit 2
  ;;
esac

checksum() { cksum | cut -d ' ' -f 1; }

# Names the start-up cache by its owner (this root and JDK) and by the contents of the class path.
cache_folder() (
  caches=${ROUNDHOUSE_STARTUP_CACHE:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/roundhouse/startup}
  [ "$caches" != off ] || return 0
  caches=$(readlink -m -- "$caches")
  # No class path can hold a colon.
  case $caches in *:*) return 0 ;; esac
  owner=$({ echo "$root" && cat "$JAVA_HOME/release" && wc -c <"$JAVA_HOME/lib/modules"; } | checksum)
  IFS=:
  set -f
  echo "$caches/jvm.$owner-$(find -H $classpath -type f -exec cksum {} + | LC_ALL=C sort | checksum)"
)

# A JVM would crash on a damaged archive.
is_intact() (
  cd "$cache" && cksum launcher.jar launcher.jsa rank.jar rank.jsa | cmp -s - checksums
) 2>/dev/null

set -- io.roundhouse.internal.cli.Main "$@"
cache=
case $(uname) in
  Linux)
    cache=$(cache_folder)
    set -- --enable-native-access=ALL-UNNAMED "$@"
    ;;
  CYGWIN* | MINGW* | MSYS*)
    printf '%s\n' 'roundhouse: on Windows, run bin\roundhouse.cmd from the archive' >&2
    exit 2
    ;;
esac
if [ -n "$cache" ] && is_intact; then
  classpath=$cache/launcher.jar:$classpath
  # Inherited options may clash with an archive.
  [ -n "${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}" ] ||
    set -- "-XX:SharedArchiveFile=$cache/launcher.jsa" -XX:+UseCompactObjectHeaders -XX:+UseSerialGC \
      '-Xlog:cds*=off,aot*=off' "$@"
fi

exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:-UsePerfData "-Dio.roundhouse.launcher.cache=$cache" \
  -cp "$classpath" "$@"
