import { randomUUID } from 'node:crypto';
import { isGreen } from '../../core/gates/queries.js';
import type { RunContext } from '../../engine/context.js';
import { gateJobFor } from '../../engine/gates/gate-job.js';
import { pause } from '../pause.js';
import { gateReportSchema } from '../protocol.js';
import type { RemoteJobs } from './jobs.js';
import type { Member } from './member.js';

const POLL_MS = 200;
const RETRY_MS = 5000;

/**
 * Runs the gates on a new host until they pass or the host is gone. Otherwise a machine that lacks a compiler would
 * take item after item, and fail each quickly. Returns whether its agents are billed by the token.
 */
export async function runAdmissionGates(
  context: RunContext,
  jobs: RemoteJobs,
  member: Member,
): Promise<{ isMetered: boolean } | undefined> {
  const { recorder } = context;
  const { state } = recorder;
  let lastError: string | undefined;
  while (!member.gone.aborted) {
    const point = state.line;
    // As in a control, no gate is skipped.
    const gate = gateJobFor(context, { id: 0, purpose: 'control', point, items: [] });
    const job = {
      name: `admission-${randomUUID().slice(0, 8)}`,
      task: { kind: 'admission', gate, isGreen: isGreen(state, point) } as const,
      commits: [point.commit],
      report: gateReportSchema,
      signal: member.gone,
    };
    const delivery = await jobs.run(member, job, (taken) => taken);
    if (delivery.ok && delivery.value.result.verdict === 'green') return delivery.value;

    if (!delivery.ok && delivery.error !== lastError && !member.gone.aborted) {
      recorder.warn(`${member.name} cannot join: ${delivery.error}`);
      lastError = delivery.error;
    }
    if (!delivery.ok || job.task.isGreen) await pause(RETRY_MS, member.gone);
    // The green line itself may be red. Wait for it to pass before testing the host again.
    while (!isGreen(state, state.line) && !member.gone.aborted) await pause(POLL_MS);
  }
  return undefined;
}
