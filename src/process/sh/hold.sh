# Keeps the slot on descriptor 9 for as long as the process PID lives.
# The supervisor reads this script's command line as "holding", and sends USR1 before it ends the holder.
# Usage: hold.sh SLOTS_FOLDER SLOT:NUMBER:PID COMMAND...

_slot=${2%%:*} _holder=${2##*:} _program=$3
trap 'echo "supervise: ending $_program: it timed out, having held a $_slot slot for too long. Look for a test that hangs, and do not run servers or watch modes this way." >&2' USR1

is_zombie() {
  read -r _stat <"/proc/$_holder/stat" || return
  case ${_stat##*) } in Z*) ;; *) false ;; esac
} 2>/dev/null

is_alive() {
  kill -0 "$_holder" 2>/dev/null && ! is_zombie
}

while is_alive; do
  sleep 0.05 2>&- 9<&-
done
