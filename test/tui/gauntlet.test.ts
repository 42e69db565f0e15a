import { expect, test } from 'vitest';
import { GauntletRun } from '../core/gauntlet/harness.js';
import { openView } from './view.js';

test.each([
  [80, 24],
  [160, 45],
])('at %i by %i, a panel shows pieces by round, agreement and cost by role', async (columns, rows) => {
  const run = new GauntletRun(['help', 'errors']).pinBars();
  run.judge('help', 'lost', 'B has \x1b[2Jexamples');
  run.judge('errors', 'won');
  const usage = { inputTokens: 900, outputTokens: 0, cachedTokens: 0, costUsd: 1.5 };
  run.record({ type: 'usage-reported', role: 'critic', usage });
  const view = openView(run, { readLog: () => ({ text: '', isCut: false }) });

  await view.press('6');
  const screen = await view.rows(columns, rows);

  expect(screen.join('\n')).toMatch(
    /Gauntlet +1 of 2 won, the two orders agreed in 1 of 2.*\n.*building +help +round 1 +✗ +B has examples.*\n.*won +errors +round 0 +✓.*\n.*critic .*\$1\.50/,
  );
  await view.press('s');
  expect(await view.text()).toContain('Skip help.round-1?');
});
