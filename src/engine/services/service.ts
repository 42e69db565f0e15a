import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOutput } from '../../base/output-digest.js';
import { removeTree } from '../../base/remove-tree.js';
import { formatDuration, shellQuote } from '../../base/text.js';
import type { CheckResult } from '../../checks/check.js';
import { describeEnding, Excerpt, type JobSandbox, runCheck } from '../../checks/check.js';
import type { Service } from '../../config/services.js';
import type { GateFailure } from '../../core/gates/events.js';

const PROBE_TIMEOUT_MS = 10_000;

const REMEDY = 'Mend it under `services` in supervise.yaml, and try it with: supervise doctor';

/** One service, for one job in one worktree. */
export class RunningService {
  private readonly output = new Excerpt();
  private readonly ending = new AbortController();
  private readonly sandbox: JobSandbox;
  private readonly readyMark: string;
  private ended: Promise<void> = Promise.resolve();

  constructor(
    private readonly service: Service,
    sandbox: JobSandbox,
    /** It exists from the service's start until it has been stopped. */
    private readonly folder: string,
    private readonly onFailure: (failure: GateFailure) => void,
  ) {
    const env = { ...sandbox.env, SUPERVISE_SERVICE_DIR: join(folder, 'data') };
    this.sandbox = { ...sandbox, env, label: `${sandbox.label} service ${service.name}`, log: () => {} };
    this.readyMark = join(folder, 'ready');
  }

  /** Settles once it is ready, has failed, or the job has been cancelled. */
  async start(): Promise<void> {
    const { ready, timeoutMs } = this.service;
    // A supervisor that died has not stopped it.
    if (existsSync(this.folder)) await this.stop();
    mkdirSync(join(this.folder, 'data'), { recursive: true });
    this.ended = this.serve();
    // `stop` passes on an error of ours.
    this.ended.catch(() => {});
    if (ready === undefined) return;
    await this.ask(
      `until ${this.quoted(ready)}; do sleep 0.1; done`,
      timeoutMs,
      `was not ready after ${formatDuration(timeoutMs)}`,
    );
    writeFileSync(this.readyMark, '');
  }

  /** Finds a service that has hung, or whose end has not been noticed yet. */
  async probe(): Promise<void> {
    const { ready } = this.service;
    if (ready !== undefined) await this.ask(this.quoted(ready), PROBE_TIMEOUT_MS, 'no longer answers');
  }

  async end(): Promise<void> {
    this.ending.abort();
    await this.ended;
    await this.stop();
  }

  private async serve(): Promise<void> {
    const { launcher, label, cwd, env, mounts, limits } = this.sandbox;
    const exit = await launcher.run({
      label,
      cwd,
      env,
      mounts,
      command: ['sh', '-c', this.script()],
      limits: { ...limits, silenceMs: undefined, timeMs: Number.POSITIVE_INFINITY },
      signal: this.ending.signal,
      onOutput: (chunk) => this.output.add(chunk),
    });
    if (exit.how === 'aborted') return;
    this.fail(exit.how === 'exited' && exit.code === 0 ? 'ended by itself' : describeEnding(exit));
  }

  /** A line that returns may have left its server in the background. That counts as alive while it is ready. */
  private script(): string {
    const { run, ready } = this.service;
    const watch = (line: string): string[] => [
      `until [ -e ${shellQuote(this.readyMark)} ]; do sleep 0.1; done`,
      `while ${this.quoted(line)} >/dev/null 2>&1; do sleep 1; done`,
    ];
    return [`${this.quoted(run)} || exit`, ...(ready === undefined ? [] : watch(ready))].join('\n');
  }

  /** It counts as holding a slot, or `cargo run` would take a real one and never give it back. */
  private quoted(line: string): string {
    return `SUPERVISE_SLOT=service sh -c ${shellQuote(this.sandbox.redirect(line))}`;
  }

  private async ask(run: string, timeoutMs: number, otherwise: string): Promise<void> {
    let last = '';
    const { verdict } = await this.check(this.sandbox, run, timeoutMs, (chunk) => {
      last = chunk.toString();
    });
    if (verdict === 'failed') this.fail(otherwise, `\n$ ${this.service.ready}\n${digestOutput(last)}`);
  }

  private async stop(): Promise<void> {
    const { stop, timeoutMs } = this.service;
    if (stop !== undefined)
      await this.check(
        { ...this.sandbox, signal: new AbortController().signal },
        this.quoted(stop),
        timeoutMs,
      );
    // What is left, such as a file of root's from a container, makes the next start fail, and that says why.
    await removeTree(this.folder).catch(() => {});
  }

  private check(
    sandbox: JobSandbox,
    run: string,
    timeoutMs: number,
    onOutput?: (chunk: Buffer) => void,
  ): Promise<CheckResult> {
    const limits = { ...sandbox.limits, silenceMs: undefined };
    return runCheck(
      { ...sandbox, limits, redirect: (line) => line },
      { title: 'service', run, timeoutMs },
      onOutput,
    );
  }

  private fail(what: string, more = ''): void {
    const name = `service ${this.service.name}`;
    const evidence = `$ ${this.service.run}\n${digestOutput(this.output.text())}${more}`;
    this.onFailure({
      name,
      reason: `${name} ${what}`,
      evidence,
      remedy: REMEDY,
      inSetup: false,
      isOutside: true,
    });
  }
}
