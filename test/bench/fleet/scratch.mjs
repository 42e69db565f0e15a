import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

/** A repository for one run, and an environment built from nothing. Making it is not timed. */
export async function withScratch({ files = 0 }, use) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-bench-')));
  const [cwd, bin] = [join(home, 'project'), join(home, 'bin')];
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: home, TMPDIR: home, GIT_CONFIG_NOSYSTEM: '1' };
  const run = (file, args, options) =>
    execa(file, args, { cwd, env, extendEnv: false, stdin: 'ignore', ...options });
  const write = (path, text, mode) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text, { mode });
  };
  const commit = () =>
    run('sh', [
      '-ec',
      `git init --quiet --initial-branch=main
      git config user.name Test; git config user.email test@example.com; git config gc.auto 0
      git add --all; git commit --quiet --message Start`,
    ]);
  try {
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, 'node'));
    write('README.md', 'A benchmark.\n');
    for (let file = 0; file < files; file++) write(`src/${file % 100}/${file}.txt`, `${file}\n`.repeat(50));
    return await use({ home, cwd, bin, run, write, commit });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** An item's name holds all that its agent needs: `item-7-6` takes 6 s, and `item-7-0-red` breaks the gate. */
export function itemNames({ items, seconds = [0], redEvery = 0 }) {
  return Array.from({ length: items }, (_, index) => {
    const isRed = redEvery > 0 && index % redEvery === Math.floor(redEvery / 2);
    return `item-${index}-${seconds[index % seconds.length]}${isRed ? '-red' : ''}`;
  });
}

/** Does the item named in `$item`. */
export const DO_ITEM = `rest=\${item#item-*-}; seconds=\${rest%-red}
[ "$seconds" = 0 ] || sleep "$seconds"
echo "$item" > "$item.txt"`;

/** One TAP test for each item's file, which fails for a red item. */
const NAME_TESTS = `n=0; for file in item-*.txt; do n=$((n + 1))
  case $file in *-red.txt) echo "not ok $n - $file";; *) echo "ok $n - $file";; esac
done; echo "1..$n"; `;

export const gateOf = ({ gateSeconds = 0, namesTests = false }) =>
  `${gateSeconds > 0 ? `perl -e 'select undef, undef, undef, ${gateSeconds}'; ` : ''}${namesTests ? NAME_TESTS : ''}set -- item-*-red.txt; [ ! -e "$1" ]`;
