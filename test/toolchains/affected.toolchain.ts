import { expect, test } from 'vitest';
import { createProject, planOf } from '../support/project.js';
import { MODULES, provideNodeTools } from './tools.js';

const json = (value) => JSON.stringify(value);

test.each([
  [
    'Turborepo',
    'turbo run test --affected',
    { 'turbo.json': json({ globalPassThroughEnv: ['MARKS'], tasks: { test: { cache: false } } }) },
  ],
  ['Nx', 'nx affected --target test', { 'nx.json': json({}) }],
])('%s tests every package at the start, and then only the one that changed', async (_, gate, files) => {
  const packages = ['base', 'app'].map((name) => [
    `packages/${name}/package.json`,
    json({ name, version: '1.0.0', scripts: { test: `echo ${name} >> "$MARKS/tested"` } }),
  ]);
  const project = createProject({
    plan: planOf('app', { id: 'base', after: 'app' }),
    files: {
      ...files,
      ...Object.fromEntries(packages),
      '.gitignore': 'node_modules\n.turbo\n.nx\n',
      'package.json': json({ name: 'top', packageManager: 'npm@10.0.0', workspaces: ['packages/*'] }),
      'package-lock.json': json({ lockfileVersion: 3, packages: {} }),
    },
    agent: 'echo x > "packages/$SUPERVISE_ITEM/new.js"',
    settings: {
      setup: `mkdir node_modules && ln -s '${MODULES}/nx' node_modules`,
      gates: [`${gate} && echo >> "$MARKS/tested"`],
    },
  });
  provideNodeTools(project);
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);

  const runs = project
    .readMark('tested')
    .trim()
    .split('\n\n')
    .map((run) => run.split('\n').sort().join(' '));
  // The last is the check in a brand-new checkout.
  expect(runs).toEqual(['app base', 'app', 'base', 'app base']);
});
