import { relative } from 'node:path';
import { digestOutput } from '../base/output-digest.js';
import type { Failure } from '../core/attempts/outcome.js';
import type { Ending, Job, Launcher } from '../process/types.js';

/** The folder, environment and limits that a check runs with. The same for all the checks in one worktree. */
export type JobSandbox = Pick<Job, 'label' | 'cwd' | 'env' | 'mounts' | 'limits' | 'signal'> & {
  /** The worktree's top, where `cwd` is a folder inside it. */
  top?: string;
  launcher: Launcher;
  /** A shell line, with its paths into the user's checkout changed to lead to this worktree. */
  redirect(line: string): string;
  log(text: string | Buffer): void;
};

/** A shell line that must exit 0: a gate, an item's `verify`, or the set-up. */
export interface Check {
  /** As a sentence's subject: "gate types". */
  title: string;
  run: string;
  slot?: string;
  timeoutMs: number;
  hang?: Job['limits']['hang'];
  /** Added to the sandbox's. */
  env?: Record<string, string>;
}

export type CheckResult = { slotWaitMs: number } & (
  | { verdict: 'passed' }
  | { verdict: 'cancelled' }
  | { verdict: 'failed'; failure: Failure; exitCode?: number }
);

export async function runCheck(
  { launcher, log, redirect, top, ...sandbox }: JobSandbox,
  check: Check,
  onOutput?: (chunk: Buffer) => void,
): Promise<CheckResult> {
  const output = new Excerpt();
  log(`$ ${check.run}\n`);
  const { slotWaitMs, ...ending } = await launcher.run({
    ...sandbox,
    command: ['sh', '-c', redirect(check.run)],
    slot: check.slot,
    env: { ...sandbox.env, ...check.env },
    limits: { ...sandbox.limits, timeMs: check.timeoutMs, hang: check.hang },
    onOutput: (chunk) => {
      output.add(chunk);
      onOutput?.(chunk);
      log(chunk);
    },
    onStop: ({ reason }) => log(`\nEnding it: it ${reason}\n`),
  });
  if (ending.how === 'aborted') return { verdict: 'cancelled', slotWaitMs };
  if (ending.how === 'exited' && ending.code === 0) return { verdict: 'passed', slotWaitMs };
  const reason = `${check.title} ${describeEnding(ending)}`;
  const printed = output.text().replaceAll(sandbox.cwd, '.');
  const evidence = `$ ${check.run}\n${digestOutput(top ? printed.replaceAll(top, relative(sandbox.cwd, top)) : printed)}`;
  log(`${reason}\n`);
  return {
    verdict: 'failed',
    failure: { reason, evidence },
    exitCode: ending.how === 'exited' ? ending.code : undefined,
    slotWaitMs,
  };
}

export function describeEnding(ending: Exclude<Ending, { how: 'aborted' }>): string {
  switch (ending.how) {
    case 'exited':
      return `failed with exit code ${ending.code}`;
    case 'signalled':
      return `was killed by ${ending.signal}, a signal that the supervisor did not send`;
    case 'stopped':
      return `was ended by the watchdog: ${ending.stop.reason}`;
  }
}

const EXCERPT_BYTES = 128 * 1024;

/** Keeps the start and the end of an output of any size: the first errors and the totals. */
export class Excerpt {
  private head = Buffer.alloc(0);
  private tail: Buffer[] = [];
  private tailBytes = 0;
  private isCut = false;

  add(chunk: Buffer): void {
    const room = EXCERPT_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    if (chunk.length <= room) return;
    this.tail.push(chunk.subarray(room));
    this.tailBytes += chunk.length - room;
    if (this.tailBytes < 2 * EXCERPT_BYTES) return;
    this.tail = [Buffer.concat(this.tail).subarray(-EXCERPT_BYTES)];
    this.tailBytes = EXCERPT_BYTES;
    this.isCut = true;
  }

  text(): string {
    return Buffer.concat([this.head, Buffer.from(this.isCut ? '\n…\n' : ''), ...this.tail]).toString();
  }
}
