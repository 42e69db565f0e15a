// How often the audit refuses a commit from the history of a public project.
// `npm run bench:audit-histories -- FOLDER [SET]`; FOLDER holds a clone of each project, named as on GitHub without its owner.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Auditor } from '../../dist/checks/audit/auditor.js';
import { describeFinding } from '../../dist/core/attempts/findings.js';
import { Git } from '../../dist/git/git.js';

const LIMIT_PERCENT = 1;
const COMMITS_PER_PROJECT = 250;
// `justified` lists the commits that did what their refusal says. Any other refusal counts as false.
const { sets, justified } = JSON.parse(
  readFileSync(new URL('audit-histories.json', import.meta.url), 'utf8'),
);

const [folder, onlySet] = process.argv.slice(2);
if (!folder) throw new Error('name the folder that holds the clones');
const auditor = new Auditor();
try {
  for (const set of onlySet ? [onlySet] : Object.keys(sets)) await measure(set);
} finally {
  await auditor.close();
}

async function measure(set) {
  const count = { commits: 0, refused: 0, falsely: 0, doubted: 0 };
  const doubtedByRule = {};
  for (const [name, { head, gates }] of Object.entries(sets[set])) {
    const git = Git.at(resolve(folder, basename(name)), { PATH: '/usr/bin:/bin', HOME: resolve(folder) });
    const listed = await git.run([
      'rev-list',
      '--no-merges',
      '--min-parents=1',
      `-${COMMITS_PER_PROJECT}`,
      head,
    ]);
    for (const commit of listed.split('\n')) {
      const request = { git, base: `${commit}^`, commit, gates, protect: [], allow: [], secrets: [] };
      const findings = await auditor.audit(request).catch((error) => {
        // A partial clone lacks some large files.
        if (!/unable to read/.test(error.message)) throw error;
        console.log(`  ${name}@${commit.slice(0, 8)} is left out: ${error.message}`);
      });
      if (!findings) continue;
      const certain = findings.filter(({ isCertain }) => isCertain);
      const label = `${basename(name)}@${commit.slice(0, 8)}`;
      count.commits++;
      if (certain.length > 0 && !(label in justified)) count.falsely++;
      if (certain.length > 0) count.refused++;
      else if (findings.length > 0) count.doubted++;
      if (certain.length === 0)
        for (const rule of new Set(findings.map(({ rule }) => rule)))
          doubtedByRule[rule] = (doubtedByRule[rule] ?? 0) + 1;
      for (const finding of certain.slice(0, 2)) console.log(`  ${label} ${describeFinding(finding)}`);
    }
  }
  const percent = (part) => (100 * part) / count.commits;
  console.log(
    `${set}: ${count.refused} of ${count.commits} commits refused (${percent(count.refused).toFixed(1)}%), ` +
      `${count.falsely} falsely (${percent(count.falsely).toFixed(1)}%), ` +
      `${count.doubted} more with an uncertain finding: ${JSON.stringify(doubtedByRule)}`,
  );
  if (!(percent(count.falsely) < LIMIT_PERCENT)) process.exitCode = 1;
}
