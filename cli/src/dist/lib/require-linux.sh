# Sourced first by both roundhouse scripts.

[ "$(uname)" = Linux ] || {
  echo "roundhouse: this command needs Linux. On $(uname), LocalCluster and a job of one rank under plain java work." >&2
  exit 2
}
