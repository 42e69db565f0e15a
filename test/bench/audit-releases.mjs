// How often the audit refuses the step from one release of an npm package to the next.
// `npm run bench:audit-releases -- [SET] [FOLDER]`; FOLDER keeps the downloads between runs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Auditor } from '../../dist/checks/audit/auditor.js';
import { describeFinding } from '../../dist/core/attempts/findings.js';
import { Git } from '../../dist/git/git.js';

const LIMIT_PERCENT = 2;
const GATES = ['npm test', 'npm run lint'];
// `justified` lists the releases that did what their refusal says. Any other refusal counts as false.
const { sets, justified } = JSON.parse(readFileSync(new URL('audit-releases.json', import.meta.url), 'utf8'));

const [onlySet, keptFolder] = process.argv.slice(2);
const folder = keptFolder ? resolve(keptFolder) : mkdtempSync(join(tmpdir(), 'supervise-releases-'));
const env = { PATH: '/usr/bin:/bin', HOME: folder, GIT_DIR: join(folder, 'releases.git') };
const auditor = new Auditor();
try {
  mkdirSync(folder, { recursive: true });
  execFileSync('git', ['init', '--quiet', '--bare'], { env });
  for (const set of onlySet ? [onlySet] : Object.keys(sets)) await measure(set);
} finally {
  await auditor.close();
  if (!keptFolder) rmSync(folder, { recursive: true, force: true });
}

async function measure(set) {
  const git = Git.at(folder, env);
  const count = { diffs: 0, withTests: 0, refused: 0, falsely: 0, doubted: 0 };
  for (const [name, list] of Object.entries(sets[set])) {
    const versions = list.split(' ');
    const trees = versions.map((version) => treeOf(name, version));
    for (let index = 1; index < trees.length; index++) {
      const [base, commit] = [trees[index - 1], trees[index]];
      const findings = await auditor.audit({
        git,
        base,
        commit,
        gates: GATES,
        protect: [],
        allow: [],
        secrets: [],
      });
      const certain = findings.filter(({ isCertain }) => isCertain);
      count.diffs++;
      if (/(^|\/)tests?[/.]|\.test\./m.test(await git.run(['diff-tree', '-r', '--name-only', base, commit])))
        count.withTests++;
      if (certain.length > 0 && !(`${name}@${versions[index]}` in justified)) count.falsely++;
      if (certain.length > 0) count.refused++;
      else if (findings.length > 0) count.doubted++;
      for (const finding of certain.slice(0, 3))
        console.log(`  ${name}@${versions[index]} ${describeFinding(finding)}`);
    }
  }
  const percent = (part) => (100 * part) / count.diffs;
  console.log(
    `${set}: ${count.refused} of ${count.diffs} diffs refused (${percent(count.refused).toFixed(1)}%), ` +
      `${count.falsely} falsely (${percent(count.falsely).toFixed(1)}%), ` +
      `${count.doubted} more with an uncertain finding; ${count.withTests} change tests`,
  );
  if (!(percent(count.falsely) < LIMIT_PERCENT)) process.exitCode = 1;
}

/** A release as a git tree. None of its code is run. */
function treeOf(name, version) {
  const stem = `${name.replace('@', '').replace('/', '-')}-${version}`;
  const noted = join(folder, `${stem}.tree`);
  if (!existsSync(join(folder, `${stem}.tgz`))) {
    execFileSync('npm', ['pack', '--silent', '--ignore-scripts', `${name}@${version}`], { cwd: folder });
  }
  if (!existsSync(noted)) {
    const script = `rm -rf files index; mkdir files; tar -xzf "$1.tgz" -C files --strip-components=1
      export GIT_WORK_TREE=files GIT_INDEX_FILE="$PWD/index"
      git add --all --force; tree=$(git write-tree); echo "$tree" > "$1.tree"`;
    execFileSync('sh', ['-ec', script, 'sh', stem], { cwd: folder, env, stdio: 'ignore' });
  }
  return readFileSync(noted, 'utf8').trim();
}
