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

# Prints the full path of the checkout that --against names.
other_checkout() {
  [[ $1 && -f $1/roundhouse && -x $1/roundhouse ]] || die "--against takes a checkout of Roundhouse, not '$1'"
  readlink -f -- "$1"
}
