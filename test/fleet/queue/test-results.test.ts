import { expect, test } from 'vitest';
import { byItem, testFile } from '../../support/node-tests.js';
import { createProject, planOf } from '../../support/project.js';

test('a failing test is named to the next attempt, the user and the report, and only its item is sent back', async () => {
  const project = createProject({
    plan: planOf('a', 'b', 'c'),
    files: {
      'src/price.js': 'exports.total = 3;\n',
      'test/price.test.js': testFile({ 'adds the tax': "require('../src/price.js').total === 3" }),
    },
    agent: byItem({
      b: `cat > "$MARKS/prompt-$SUPERVISE_ATTEMPT"; echo "exports.total = 4;" > src/price.js`,
    }),
    settings: { gates: ['node --test'], limits: { attempts: 2 } },
  });
  const { exitCode, stdout } = await project.supervise();

  expect(exitCode).toBe(3);
  expect(await project.states()).toEqual({ a: 'landed', b: 'parked', c: 'landed' });
  expect(stdout).toMatch(/b: sent back: gate node --test failed .* "adds the tax"/);
  expect(project.readMark('prompt-2')).toMatch(
    /- adds the tax \(test.price.test.js\)\n.*expected that it adds the tax/,
  );
  expect((await project.supervise('report')).stdout).toContain('expected that it adds the tax');
  expect(project.events('gate-started').map(({ purpose }) => purpose)).not.toContain('suspect');
});
