import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadSettings } from '../../../src/config/settings.js';
import { CI, manifest, workflow } from '../../ci/proposal.js';
import { createProject } from '../../support/project.js';

test("init writes CI's checks, and says where they came from and what it left out", async () => {
  const steps = ['npm ci --ignore-scripts', 'npm run build', 'npm test', 'npm publish'];
  const project = createProject({
    files: {
      'package.json': manifest({ build: 'tsc', test: 'node --test' }),
      [CI]: workflow({ 'main\u001b[2J': { services: { db: { image: 'postgres' } }, steps } }),
    },
  });
  rmSync(join(project.root, 'supervise.yaml'));
  expect(loadSettings(project.root, {}, project.root).gates.map(({ run }) => run)).toEqual(['npm test']);

  const { stdout } = await project.supervise('init');
  expect(stdout).toMatch(/gates +npm run build\n +npm test\n +from .github\/workflows\/ci.yml, job main\n/);
  expect(stdout).toMatch(/service +db \(postgres\).*\nleft out +npm publish .*: it uploads/);
  expect(stdout).not.toContain('\u001b');
  const written = project.read('supervise.yaml');
  expect(written).toMatch(/^# services:\n# {3}- \{name: db, run: .*\$SUPERVISE_PORT/m);
  expect(parse(written)).toMatchObject({
    setup: { run: 'npm ci --ignore-scripts', share: ['**/node_modules'] },
    gates: [{ run: 'npm run build', slot: 'build' }, 'npm test'],
  });
});
