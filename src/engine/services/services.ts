import { basename, join } from 'node:path';
import type { JobSandbox } from '../../checks/check.js';
import { isSourceFile } from '../../checks/source-files.js';
import type { GateFailure } from '../../core/gates/events.js';
import type { AgentContext } from '../agents/context.js';
import type { PreparedWorktree } from '../worktrees/provisioner.js';
import { Keep, sweep } from '../worktrees/untracked.js';
import { RunningService } from './service.js';

/** The services of one worktree, from their start on a clean checkout until its job is done with it. */
export class Services {
  /** For the jobs that use them. These are stopped when a service fails. */
  readonly sandbox: JobSandbox;
  /** The first service that did not start, or has died. */
  failure: GateFailure | undefined;
  private readonly failed = new AbortController();
  private readonly running: RunningService[] = [];
  /** The untracked paths that they made as they started. */
  private made: { paths: string[]; at: number } | undefined;

  constructor(
    private readonly context: AgentContext,
    private readonly prepared: PreparedWorktree,
  ) {
    const { sandbox } = prepared;
    this.sandbox =
      context.settings.services.length === 0
        ? sandbox
        : { ...sandbox, signal: AbortSignal.any([sandbox.signal, this.failed.signal]) };
  }

  /** Starts each once the one before it is ready. Call `stop` whatever comes of it. */
  async start(): Promise<void> {
    const { settings, paths } = this.context;
    const { worktree } = this.prepared;
    if (settings.services.length === 0) return;
    const before = new Set(await worktree.listUntracked());
    for (const service of settings.services) {
      if (this.sandbox.signal.aborted) break;
      this.sandbox.log(`Starting service ${service.name}: ${service.run}\n`);
      const folder = join(paths.scratch, 'services', basename(worktree.path), service.name);
      const running = new RunningService(service, this.sandbox, folder, (failure) => this.fail(failure));
      this.running.push(running);
      await running.start();
    }
    this.made = {
      paths: (await worktree.listUntracked()).filter((path) => !before.has(path)),
      at: Date.now(),
    };
  }

  /** Call before a failure is put down to the work. */
  async probe(): Promise<void> {
    for (const service of this.running) await service.probe();
  }

  /** Also removes the files that they made in the worktree, which would otherwise land as the agent's. */
  async stop(): Promise<void> {
    for (const service of this.running.splice(0).toReversed()) await service.end();
    const { made } = this;
    this.made = undefined;
    if (!made) return;
    await sweep(
      { root: this.prepared.worktree.path, paths: made.paths },
      new Keep(this.context.settings.keep),
      // An agent may have put its work in a folder that a service made.
      ({ path, stats }) => isSourceFile(path) && stats.mtimeMs > made.at,
    );
  }

  private fail(failure: GateFailure): void {
    if (this.failure) return;
    this.failure = failure;
    this.sandbox.log(`${failure.evidence}\n${failure.reason}\n`);
    this.failed.abort();
  }
}

/** Runs `use` once the services have started, or failed to, and stops them after it. */
export async function withServices<Value>(
  context: AgentContext,
  prepared: PreparedWorktree,
  use: (services: Services) => Promise<Value>,
): Promise<Value> {
  const services = new Services(context, prepared);
  try {
    await services.start();
    return await use(services);
  } finally {
    await services.stop();
  }
}
