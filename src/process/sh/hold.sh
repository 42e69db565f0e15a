# Keeps the slot on descriptor 9 for as long as the process PID lives.
# The supervisor reads this script's command line as "holding". Before it ends the holder it sends USR1, and waits for
# the command line to change, which shows that the reason has been printed.
# Usage: hold.sh SLOTS_FOLDER SLOT:NUMBER:PID COMMAND...

_slots=$1 _token=$2 _slot=${2%%:*} _holder=${2##*:} _is_overdue=
shift 2
# A trap can run in the middle of a command whose standard error is redirected, so it prints nothing itself.
trap '_is_overdue=yes' USR1

is_zombie() {
  read -r _stat <"/proc/$_holder/stat" || return
  case ${_stat##*) } in Z*) ;; *) false ;; esac
} 2>/dev/null

is_alive() {
  kill -0 "$_holder" 2>/dev/null && ! is_zombie
}

while is_alive; do
  if [ -n "$_is_overdue" ]; then
    trap '' USR1
    echo "supervise: ending $1: it timed out, having held a $_slot slot for too long. Look for a test that hangs, and do not run servers or watch modes this way." >&2
    exec /bin/sh "$0" "$_slots" "$_token" "$@" '(timed out)'
  fi
  sleep 0.05 2>&- 9<&-
done
