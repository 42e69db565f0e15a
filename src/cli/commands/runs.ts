import { formatDuration } from '../../base/text.js';
import { describeSource } from '../../core/mission/mission.js';
import { countLanded } from '../../core/plan/queries.js';
import type { Usage } from '../../core/run/usage.js';
import type { RunStatus } from '../../core/views/explain.js';
import { runStatus } from '../../core/views/explain.js';
import type { RunSnapshot } from '../../engine/control/queries.js';
import { readRun } from '../../engine/control/queries.js';
import { listRuns } from '../../engine/control/runs.js';
import { formatMoment } from '../../report/morning/format.js';
import { table } from '../../report/terminal/layout.js';
import type { Line } from '../../report/terminal/line.js';
import { span } from '../../report/terminal/line.js';
import { RUN_TONES } from '../../report/terminal/tones.js';
import { currentRepository } from '../current-repository.js';
import { toJson } from '../terminal/json.js';
import type { ViewFlags } from '../terminal/output.js';
import { outputColumns } from '../terminal/output.js';
import { showLines } from '../terminal/pager.js';

interface RunReport {
  id: string;
  state: RunStatus;
  reason?: string;
  /** The plan's file, or what else the run worked on. */
  source: string;
  target: string;
  /** Epoch milliseconds. */
  startedAt: number;
  aliveMs: number;
  items: number;
  landed: number;
  usage: Usage;
}

export async function runs({ json, ...flags }: ViewFlags & { json?: boolean }): Promise<void> {
  const { paths } = await currentRepository();
  const reports = listRuns(paths).flatMap((run) => {
    const snapshot = readRun(run.paths);
    return snapshot ? reportOf(snapshot) : [];
  });
  if (json) console.log(toJson(reports));
  else if (reports.length === 0) console.log('No run yet. Start one with: supervise');
  else await showLines(table([HEADING, ...reports.map(rowOf)], outputColumns()), flags);
}

const HEADING = ['RUN', 'STARTED', 'STATE', 'LANDED', 'TIME', 'WORK'].map((title) => [span(title, 'faint')]);

function reportOf({ state, isAlive }: RunSnapshot): RunReport {
  const { id, ended, startedAt, aliveMs, usage } = state.run;
  return {
    id,
    state: runStatus(state, isAlive),
    reason: ended?.reason,
    source: describeSource(state),
    target: state.target.name,
    startedAt,
    aliveMs,
    items: state.plan.items.size,
    landed: countLanded(state),
    usage,
  };
}

function rowOf(run: RunReport): Line[] {
  return [
    [span(run.id, 'strong')],
    [span(formatMoment(run.startedAt))],
    [span(run.state, RUN_TONES[run.state])],
    [span(`${run.landed}/${run.items}`)],
    [span(formatDuration(run.aliveMs))],
    [span(`${run.source} → ${run.target}`)],
  ];
}
