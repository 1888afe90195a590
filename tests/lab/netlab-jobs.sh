# Sourced, in the checkout's root, by the scripts that run jobs in netlab.
# Sets netlab, and work, a temporary folder. The lab and the folder go when the script exits.

netlab=$PWD/tests/lab/netlab
work=$(mktemp -d)
trap '"$netlab" down; rm -rf "$work"' EXIT

"$netlab" shell "$work/ssh"

# Runs a command on lab0, with its words unchanged.
on_lab0() { "$netlab" ssh lab0 "$(printf '%q ' "$@")" </dev/null; }

# Job options for roundhouse, without and with its line of log at the start.
in_lab=(--remote-shell "$(printf %q "$work/ssh")")
quietly_in_lab=("${in_lab[@]}" -Dorg.slf4j.simpleLogger.defaultLogLevel=warn)
