# The expendable parent of a job: `kill $PPID` hits this shell instead of the supervisor.
# Usage: job.sh MARK_FILE INPUT_FILE SLOTS_FOLDER SLOT COMMAND...
# With an empty INPUT_FILE, the command inherits standard input.
# In all these scripts, variables start with "_" so as not to overwrite one that the command inherits.

exec 7<"$1"
[ -z "$2" ] || exec <"$2"
_slots=$3 _slot=$4
shift 4

if [ -n "$_slot" ]; then
  . "${0%/*}/take-slot.sh"
  take_slot gates
  echo >&3
fi
exec 3>&-

# The supervisor sends USR1 before a gentle stop. Exiting would then tear down a PID namespace
# while others in it still use their grace period, so wait to be killed.
trap 'kill -s STOP $$' USR1

# In the foreground, because a background command would ignore SIGINT.
(exec 9<&- && exec "$@")
exit $?
