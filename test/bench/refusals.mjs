// Times how the built command refuses settings and plans that are past their limits, under a 512 MB heap.
// Usage: npm run bench:refusals [-- PART OF A NAME]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));
const MB = 1_000_000;
const each = (count, make, separator = '') =>
  Array.from({ length: count }, (_, n) => make(n)).join(separator);
const fill = (unit, bytes = 20 * MB) => unit.repeat(Math.floor(bytes / unit.length));
const TASKS = 'tasks:\n  - title: One\n';
const STORIES = '{"userStories": [{"id": "a", "title": "One"}], "x": ';
const ISSUE = '{"id": "a", "title": "One", "x": ';

/** By file name. A number stands for a file of that many zero bytes. */
const CASES = {
  'supervise.yaml': {
    '100 KB of [': () => fill('[', 100_000),
    '1 MB of - ': () => fill('- ', MB),
    '1 MB of ]': () => fill(']', MB),
    '30,000 aliases': () => `a: &a x\ncopy:\n${'- *a\n'.repeat(30_000)}`,
    'aliases of aliases': () =>
      `a0: &a0 x\n${each(30, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`,
    'merges of merges': () =>
      `a0: &a0 {x: 1}\n${each(40, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}\n`)}`,
    '60,000 keys': () => each(60_000, (n) => `k${n}: 1\n`),
    '1,400 indents': () => each(1400, (n) => `${' '.repeat(n)}a:\n`),
    '200,000 documents': () => '---\n'.repeat(200_000),
    '4 GB': () => 4000 * MB,
  },
  'tasks.yaml': {
    '20 MB of [': () => `${TASKS}x: ${fill('[')}`,
    '20 MB of - ': () => `${TASKS}x:\n${fill('- ')}`,
    '20 MB of ,': () => `${TASKS}x: [${fill(',')}]`,
    '20 MB of values': () => `${TASKS}x: [${fill('1,')}]`,
    '30,000 aliases': () => `${TASKS}a: &a x\nb:\n${'- *a\n'.repeat(30_000)}`,
    '900,000 keys': () => TASKS + each(900_000, (n) => `k${n}: 1\n`),
    '6,000 indents': () => TASKS + each(6000, (n) => `${' '.repeat(n)}a:\n`),
    '60,000 items': () => `tasks:\n${each(60_000, (n) => `  - title: Item ${n}\n`)}`,
    '60,000 items on a line': () => `tasks: [${each(60_000, (n) => `{title: Item ${n}}`, ', ')}]`,
  },
  'prd.json': {
    '20 MB of [': () => STORIES + fill('['),
    '20 MB of values': () => `${STORIES}[${fill('1,')}1]}`,
    '20 MB of ,': () => `${STORIES}[${fill(',')}]}`,
    '900,000 keys': () => `${STORIES}{${each(900_000, (n) => `"k${n}": 1`, ',')}}}`,
    '60,000 items': () =>
      `{"userStories": [${each(60_000, (n) => `{"id": "i${n}", "title": "Item"}`, ',')}]}`,
    '6 million items': () => `{"userStories": [${fill('{},')}{}]}`,
  },
  'issues.jsonl': {
    '10 MB deep': () => `${ISSUE}${fill('[', 10 * MB)}${fill(']', 10 * MB)}}`,
    '20 MB of values': () => `${ISSUE}[${fill('{},')}1]}`,
    '40,000 wide issues': () => `${ISSUE}[${'1,'.repeat(200)}1]}\n`.repeat(40_000),
    '60,000 items': () => each(60_000, (n) => `{"id": "i${n}", "title": "Item"}\n`),
  },
  'plan.md': {
    '60,000 boxes': () => each(60_000, (n) => `- [ ] Item ${n}\n`),
    '290,000 indented boxes': () => each(290_000, (n) => `  - [ ] Item ${n}\n`),
    '900,000 boxes': () => each(900_000, (n) => `- [ ] Item ${n}\n`),
    '900,000 headings': () => each(900_000, (n) => `## Task ${n}: A\n`),
    '900,000 bullets': () => each(900_000, (n) => `- Item ${n}\n`),
    '20 million lines': () => fill('\n'),
    '21 MB': () => fill('- [ ] Item\n', 22 * MB),
    '4 GB': () => 4000 * MB,
  },
};

const folder = mkdtempSync(join(tmpdir(), 'supervise-refusals-'));
const report =
  'data:text/javascript,process.on("exit",()=>{const u=process.cpuUsage();console.log((u.user+u.system)/1e6)})';
for (const [file, cases] of Object.entries(CASES)) {
  for (const [name, make] of Object.entries(cases)) {
    if (!`${file} ${name}`.includes(process.argv[2] ?? '')) continue;
    const [path, content] = [join(folder, file), make()];
    writeFileSync(path, typeof content === 'string' ? content : '');
    if (typeof content === 'number') truncateSync(path, content);
    const args = ['--max-old-space-size=512', '--import', report, SUPERVISE, 'plan', 'show', '--plan', file];
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: folder,
      env: { PATH: '/usr/bin:/bin', HOME: folder },
      encoding: 'utf8',
      timeout: 20_000,
    });
    const seconds = ((performance.now() - start) / 1000).toFixed(2);
    const cpu = Number(stdout.trim().split('\n').at(-1)).toFixed(2);
    console.log(
      `${`${file}, ${name}`.padEnd(36)} exit ${status}  ${seconds} s (CPU ${cpu} s)  ${stderr.split('\n')[0].slice(11, 100)}`,
    );
    if (status !== 2) process.exitCode = 1;
    rmSync(path);
  }
}
rmSync(folder, { recursive: true });
