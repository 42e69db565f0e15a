# Waits for a slot and then becomes the command, so that its input, output, signals and exit are its own.
# The supervisor reads this script's command line as "waiting".
# Usage: slot.sh SLOTS_FOLDER SLOT COMMAND...

_slots=$1 _slot=$2 _announcer=
shift 2

case $_slot in */*) false ;; *) [ -f "$_slots/$_slot/settings" ] ;; esac || {
  printf 'supervise: there is no slot named "%s". Use one of:' "$_slot"
  for _file in "$_slots"/*/settings; do _file=${_file%/*} && printf ' %s' "${_file##*/}"; done
  echo
  exit 2
} >&2

# A nested command shares its parent's slot, of whatever kind. Waiting for a second could deadlock.
[ -z "$SUPERVISE_SLOT" ] || exec "$@"
case :$PATH: in *":$_slots/.held:"*) exec "$@" ;; esac

# Repeats itself, because some CLIs end a command that stays silent.
announce() {
  [ -z "$_announcer" ] || return 0
  (
    exec </dev/null >/dev/null 6<&- 8<&- 9<&-
    # The last holder's slot may be a moment from release.
    sleep 0.1 2>&-
    _rounds=0
    while kill -0 $$ 2>/dev/null; do
      [ $((_rounds % 60)) -ne 0 ] || echo "supervise: waiting for a $_slot slot" >&2
      sleep 0.5 2>&-
      _rounds=$((_rounds + 1))
    done
  ) &
  _announcer=$!
}

. "${0%/*}/take-slot.sh"
take_slot commands announce
[ -z "$_announcer" ] || { kill -s KILL "$_announcer" && wait "$_announcer"; } 2>/dev/null

# The lock goes to a process beside the command, so that no daemon inherits it. That process is started from
# a subshell, so that the command has no child it does not know of.
(
  trap '' HUP INT QUIT TERM
  /bin/sh "${0%/*}/hold.sh" "$_slots" "$SUPERVISE_SLOT" "${1##*/}" "$(shift && printf '%.200s' "$*")" >/dev/null &
)
# On a line of its own: bash 3.2, which is sh on macOS, would hand the command its saved copy of the descriptor.
exec 9<&-
exec "$@"
