import { readConfig } from './config.js';
import type { Git } from './git.js';

/**
 * Git for merging. A merge driver runs only on a file that both sides changed, so one that returns either side as it
 * was (`merge=ours`) has dropped the other's change. Such a file is merged as text instead, and may conflict.
 */
export async function withSafeMergeDrivers(git: Git): Promise<Git> {
  const drivers = (await readConfig(git)).filter(({ key }) => /^merge\..+\.driver$/.test(key));
  return git.withConfig(Object.fromEntries(drivers.map(({ key, value }) => [key, keepingBothSides(value)])));
}

function keepingBothSides(driver: string): string {
  return `ours=$(mktemp) && trap 'rm -f "$ours"' EXIT && cp %A "$ours" && (
${driver}
) || exit
cmp -s %A "$ours" || cmp -s %A %B || exit 0
cp "$ours" %A && git merge-file --diff3 --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1`;
}
