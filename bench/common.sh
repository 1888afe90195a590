# Sourced by the scripts in bench.

die() { echo "${0##*/}: $1" >&2; exit 2; }

# Prints the comment at the head of the script.
usage() { sed -n '2,/^set /s/^# \?//p' "$0"; }

# Prints the median of the numbers on standard input, one a line, in a printf format. With none, prints nothing.
median() {
  sort -g | awk -v format="$1" '
    NF { value[++n] = $1 }
    END { if (n) printf format, (value[int((n + 1) / 2)] + value[int(n / 2) + 1]) / 2 }'
}

# Prints the full path of the checkout that --against names. A commit is unpacked into ~/.cache/roundhouse.
other_checkout() {
  local git=(git -C "$(dirname "${BASH_SOURCE[0]}")/..") folder=$1 commit unpacked
  if [[ ! -d $1 ]] && commit=$("${git[@]}" rev-parse -q --verify --end-of-options "$1^{commit}" 2>/dev/null); then
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/roundhouse/commits/$commit
    if [[ ! -d $folder ]]; then
      mkdir -p "${folder%/*}" && unpacked=$(mktemp -d "$folder.XXXXXX") &&
        "${git[@]}" archive "$commit" | tar -xm -C "$unpacked" && mv -T "$unpacked" "$folder" || die "cannot unpack $1"
    fi
  fi
  [[ $1 && -f $folder/roundhouse && -x $folder/roundhouse ]] || die "--against takes a checkout or a commit of Roundhouse, not '$1'"
  readlink -f -- "$folder"
}

# Prints a port that no socket has, below those that the kernel hands out.
free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) && grep -qs ":$(printf %04X "$port") " /proc/net/tcp{,6}; do :; done
  echo "$port"
}

make_secret() { (umask 077 && od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >"$1"); }

# plain_rank RANK RANKS PORT SECRET-FILE sets the array plain_java to the words that start a rank as srun would:
# a JVM with no tuning flags, which learns its place from the environment.
plain_rank() {
  plain_java=(env ROUNDHOUSE_RANK="$1" ROUNDHOUSE_SIZE="$2" ROUNDHOUSE_RENDEZVOUS="127.0.0.1:$3" ROUNDHOUSE_SECRET_FILE="$4"
    "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow)
}
