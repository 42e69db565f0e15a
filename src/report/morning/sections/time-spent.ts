import { formatDuration, plural } from '../../../base/text.js';
import type { Section } from '../document.js';
import type { History } from '../history.js';

export function timeSpent({ state, stageMs, gateSpans }: History): Section | undefined {
  const totalMs = sum(Object.values(stageMs));
  if (totalMs === 0) return undefined;
  const slotWaitMs = Math.min(
    stageMs.attempt,
    sum([...state.attempts.byId.values()].map((one) => one.slotWaitMs)),
  );
  const stages: [stage: string, meaning: string, ms: number][] = [
    ['Set-up', 'preparing a worktree', stageMs.setup],
    ['Agent', 'working, and the checks on its work', stageMs.attempt - slotWaitMs],
    ['Slot wait', 'an attempt waiting to build or test', slotWaitMs],
    ['Queue', 'finished, and waiting to be gated or to land', stageMs.queue],
    ['Gate', 'in a gate run', stageMs.gate],
  ];
  const gatesMs = sum([...gateSpans.values()].map(({ fromMs, toMs = state.run.aliveMs }) => toMs - fromMs));
  const { narrowRuns } = state.gates;
  const runs =
    plural(gateSpans.size - narrowRuns, 'gate run') +
    (narrowRuns > 0 ? ` and ${plural(narrowRuns, 'narrow run')}` : '');
  return {
    title: 'Where the time went',
    blocks: [
      {
        kind: 'table',
        columns: [
          { title: 'Stage' },
          { title: 'Meaning' },
          { title: 'Time', isFigure: true },
          { title: 'Share', isFigure: true },
        ],
        rows: stages.map(([stage, meaning, ms]) => [
          stage,
          meaning,
          ms > 0 ? formatDuration(ms) : 'none',
          { share: ms / totalMs },
        ]),
      },
      {
        kind: 'note',
        text: `Times are summed over the items, which run side by side. ${runs} took ${formatDuration(gatesMs)} in all.`,
      },
    ],
  };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
