# Defines take_slot, which returns once descriptor 9 holds a slot of kind $_slot in the folder $_slots.
#
# A slot is a numbered file under flock, which needs no write access and which the kernel releases.
# Gates and other commands each queue on a lock of their own, and only the first of each queue polls.
# The first command gives way to gates until its patience ends. Then it locks `overdue`, and gates give way.

_poll_ms=50

# take_slot gates|commands [FUNCTION to call before any waiting]
take_slot() {
  _queue=$1 _on_wait=${2:-:} _folder=$_slots/$_slot _waited_ms=0 _overdue=
  # Already now, so that the tools used here pass through any shims of theirs.
  export SUPERVISE_SLOT="$_slot"
  # Turborepo, tox and their kind drop the variables that they do not know, and keep the PATH that leads to the shims.
  PATH=$PATH:$_slots/.held

  exec 8<"$_folder/$_queue"
  if ! lock 8 try; then
    "$_on_wait"
    lock 8 wait
  fi
  until read -r _size _patience_ms <"$_folder/settings" || exit 2; has_turn && lock_free_slot; do
    "$_on_wait"
    sleep 0.05 6<&- 8<&- 9<&-
    _waited_ms=$((_waited_ms + _poll_ms))
  done
  [ -z "$_overdue" ] || exec 6<&-
  exec 8<&-
  SUPERVISE_SLOT=$_slot:$_number:$$
}

has_turn() {
  if [ "$_queue" = gates ]; then
    lock 9 try 9<"$_folder/overdue"
  elif [ "$_waited_ms" -lt "$_patience_ms" ]; then
    lock 9 try 9<"$_folder/gates"
  elif [ -z "$_overdue" ]; then
    exec 6<"$_folder/overdue"
    _overdue=yes
    lock 6 wait
  fi
}

lock_free_slot() {
  _number=1
  while [ "$_number" -le "$_size" ]; do
    exec 9<"$_folder/$_number"
    lock 9 try && return
    _number=$((_number + 1))
  done
  exec 9<&-
  return 1
}

# lock DESCRIPTOR try|wait. The lock outlives the tool, because this shell shares the open file.
lock() {
  if ! command -v flock >/dev/null; then
    perl -e 'open F, "<&=$ARGV[0]" or exit 2; flock F, $ARGV[1] eq "try" ? 6 : 2 or exit($!{EWOULDBLOCK} ? 1 : 2)' "$@"
  elif [ "$2" = try ]; then
    flock -n "$1"
  else
    flock "$1"
  fi </dev/null >/dev/null 2>&1
  _status=$?
  [ "$_status" -gt 1 ] || return "$_status"
  echo "supervise: cannot lock $_folder. Slots need flock or perl, and a local file system." >&2
  exit 126
}
