# pkill and killall for a job: pgrep finds the matches, and only those of this job are signalled.
# Usage: kill-own.sh pkill|killall ARGUMENT...

_tool=$1 _signal=TERM _exact=-x _job=${SUPERVISE_OWNERS##*:} _status=1 _spared=0 _expect=
shift

# A process belongs to the job if it has either of its marks, or descends from it. No one of these is enough:
# macOS hides the environment of its own programs, and some tools clear it.
is_own() {
  [ -n "$_job" ] || return
  has_variable "$1" || mark_of "$1" | grep -q "/marks/$_job" || jobs_above "$1" | grep -qx "$_job"
}

mark_of() {
  readlink "/proc/$1/fd/7" || { [ ! -d /proc/self ] && PATH=$PATH:/usr/sbin lsof -wnP -a -p "$1" -d 7 -Fn; }
} 2>/dev/null

# The jobs whose job.sh is an ancestor of the process, or leads the group of one, nearest first.
jobs_above() {
  ps -Aww -o pid= -o ppid= -o pgid= -o command= 2>/dev/null | awk -v pid="$1" '
    { parent[$1] = $2; group[$1] = $3 }
    $4 == "/bin/sh" && /\/process\/sh\/job\.sh / && match($0, /\/marks\/[0-9a-f]+-[0-9a-f]+ /) {
      job[$1] = substr($0, RSTART + 7, RLENGTH - 8)
    }
    END { for (; pid in parent && !seen[pid]++; pid = parent[pid]) print job[pid] "\n" job[group[pid]] }' | grep .
}

has_variable() {
  if [ -d /proc/self ]; then
    tr '\0' '\n' <"/proc/$1/environ"
  else
    ps -Eww -o command= -p "$1" | tr ' ' '\n'
  fi 2>/dev/null | grep -q "^SUPERVISE_OWNERS=.*$_job"
}

[ -n "$_job" ] || _job=$(jobs_above $$ | head -n 1)

signal_matches() {
  _pids=$(pgrep "$@")
  [ $? -le 1 ] || exit 2
  for _pid in $_pids; do
    case $_pid in $$ | *[!0-9]*) continue ;; esac
    if is_own "$_pid"; then
      kill "-${_signal#SIG}" "$_pid" && _status=0
    elif kill -0 "$_pid" 2>/dev/null; then
      _spared=$((_spared + 1))
    fi
  done
}

# Takes the signal out of the arguments, along with options that pgrep lacks or that change its output.
for _word; do
  shift
  case $_expect:$_tool:$_word in
    signal:*) _signal=$_word _expect= ;;
    *:--signal | :killall:-s) _expect=signal ;;
    :*:--signal=*) _signal=${_word#*=} ;;
    :*:--help | :*:--version | :pkill:-[hV] | :killall:-[lV])
      echo "$_tool from supervise: signals only processes that this job started"
      exit 0
      ;;
    :pkill:-[0-9]* | :pkill:-[[:upper:]][[:upper:]]* | :killall:-[0-9]* | :killall:-[[:upper:]][[:upper:]]*)
      _signal=${_word#-}
      ;;
    :pkill:-[cel] | :pkill:--count | :pkill:--echo) ;;
    :killall:-[rm] | :killall:--regexp) _exact= ;;
    :killall:-[eqvw] | :killall:-- | :killall:--exact | :killall:--quiet | :killall:--verbose | :killall:--wait) ;;
    :killall:-*)
      echo "killall: $_word is not supported under supervise. Use pkill, or kill with a pid." >&2
      exit 2
      ;;
    *) set -- "$@" "$_word" ;;
  esac
done

if [ "$_tool" = pkill ]; then
  signal_matches "$@"
else
  for _name; do
    # Linux keeps 15 characters of a process's name.
    [ -z "$_exact" ] || [ ! -d /proc/self ] || _name=$(printf '%.15s' "${_name##*/}")
    signal_matches $_exact -- "$_name"
  done
fi

[ "$_spared" -eq 0 ] || echo "$_tool: left alone $_spared matching processes that this job did not start" >&2
exit "$_status"
