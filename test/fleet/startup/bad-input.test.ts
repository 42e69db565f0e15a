import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, type Project, planOf } from '../../support/project.js';

interface Case {
  name: string;
  args?: string[];
  spoil?: (project: Project) => unknown;
  /** The problem, then the remedy. */
  says: RegExp;
}

const plan = (text: string) => (project: Project) => project.write({ 'plans/plan.md': text });
const settings = (text: string) => (project: Project) =>
  project.write({ 'supervise.yaml': `agent: {command: "true"}\n${text}` });
const remove = (path: string) => (project: Project) => rmSync(join(project.root, path), { recursive: true });

const CASES: Case[] = [
  { name: 'no git repository', spoil: remove('.git'), says: /not inside a git repository.*\n.*git init/ },
  { name: 'a detached HEAD', spoil: (p) => p.git('switch', '--detach'), says: /detached.*\n.*--target/ },
  {
    name: 'a rebase in progress',
    spoil: (p) => p.git('-c', 'sequence.editor=echo break >>', 'rebase', '--interactive', '--root'),
    says: /rebase is in progress.*\n.*git rebase --abort/,
  },
  {
    name: 'no git identity',
    spoil: (p) => p.git('config', '--remove-section', 'user'),
    says: /no identity.*\n.*git config user.name/,
  },
  {
    name: 'an old git',
    spoil: (p) => {
      const script = '#!/bin/sh\n[ "$1" = version ] && echo "git version 2.37.7" || exec /usr/bin/git "$@"\n';
      writeFileSync(join(p.bin, 'git'), script, { mode: 0o755 });
    },
    says: /2\.37\.7 is too old\n.*2\.38/,
  },
  {
    name: 'a command after a flag',
    args: ['--workers', '2', 'status'],
    says: /after a flag\n.*supervise status/,
  },
  { name: 'no plan', spoil: remove('plans'), says: /no plan.*\n.*--plan/ },
  {
    name: 'several plans',
    spoil: (p) => p.write({ 'TODO.md': planOf('b') }),
    says: /plans\/plan\.md.*TODO\.md.*\n.*--plan/,
  },
  {
    name: 'a cycle',
    spoil: plan(planOf({ id: 'a', after: 'b' }, { id: 'b', after: 'a' })),
    says: /plans\/plan\.md:\d+: .*a after b after a.*\n./,
  },
  {
    name: 'an unknown `after`',
    spoil: plan(planOf('lexer', { id: 'b', after: 'lexr' })),
    says: /plans\/plan\.md:\d+: .*lexr.*\n.*lexer/,
  },
  { name: 'a repeated id', spoil: plan(planOf('a', 'a')), says: /plans\/plan\.md:[56]: .*\ba\b.*\n./ },
  {
    name: 'an unknown key',
    spoil: settings('wrokers: 2'),
    says: /supervise\.yaml:2: .*wrokers.*\n.*workers/,
  },
  { name: 'no gates', spoil: settings(''), says: /no gates.*\n.*--no-gates/ },
  {
    name: 'a copy from outside the repository',
    spoil: settings('gates: ["true"]\ncopy: [../.env]'),
    says: /supervise\.yaml:3: .*copy.*\n./,
  },
  { name: 'an unknown flag', args: ['--wrokers', '2'], says: /--wrokers.*\n.*--workers/ },
  { name: 'an unknown command', args: ['stauts'], says: /stauts.*\n.*status/ },
  { name: '--workers 0', args: ['--workers', '0'], says: /--workers.*\n./ },
  { name: 'an unknown target', args: ['--target', 'next'], says: /no branch next\n.*git branch next/ },
  {
    name: 'a signing key that does not work',
    spoil: (p) => {
      p.git('config', 'commit.gpgSign', 'true');
      p.git('config', 'gpg.program', 'false');
    },
    says: /cannot sign.*commit\.gpgSign false/s,
  },
];

test.each(CASES)('$name exits 2 with a remedy, and changes nothing', async ({ spoil, args = [], says }) => {
  const project = createProject();
  spoil?.(project);
  const before = filesIn(project.scratch);

  const { exitCode, stdout, stderr } = await project.supervise(...args);

  expect(stderr).toMatch(says);
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(filesIn(project.scratch)).toEqual(before);
});

/** Probing a signing key writes an empty tree, which nothing refers to. */
function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !name.includes('.git/objects'))
    .map((name) => ({ name, stats: statSync(join(folder, name)) }))
    .map(({ name, stats }) => (stats.isFile() ? `${name} ${stats.mtimeMs}` : name));
}
