# Applies its item's patch, or at the first attempt the faulty one, if there is one.
# Usage: agent.sh FOLDER_OF_PATCHES

set -e
item=$1/$SUPERVISE_ITEM

# With --parallel, an item may have failed for want of an earlier one that shares no file with it.
if [ "$SUPERVISE_ATTEMPT" -gt 1 ]; then
  landed=$(git log --format='%(trailers:key=Supervise-Item,valueonly)' --max-count=10000)
  for earlier in $(cat "$item.earlier"); do
    case $landed in *"$earlier"*) ;; *) awaited="${awaited:+$awaited, }\"$earlier\"" ;; esac
  done
  [ -z "$awaited" ] || exec echo "{\"outcome\": \"blocked\", \"after\": [$awaited]}"
fi

[ "$SUPERVISE_ATTEMPT" -gt 1 ] || [ ! -e "$item.fault.patch" ] || item=$item.fault
git update-index -q --refresh
git apply --index --whitespace=nowarn "$item.patch"
echo '{"outcome": "done"}'
