import { concludeAttempt } from '../../core/attempts/conclude.js';
import type { Event, EventOf } from '../../core/events.js';
import { concludeGate, concludeNarrowRun } from '../../core/gates/conclude.js';
import { chainTip } from '../../core/queue/queries.js';
import { runClock } from '../../core/run/clock.js';
import { type Command, handleCommand } from '../../core/run/commands.js';
import type { End } from '../../core/run/events.js';
import { nextStep } from '../../core/run/next-step.js';
import type { GreenBranch } from '../../git/green-line.js';
import { despitePruning } from '../../git/pruning.js';
import { removeSettledMerges } from '../conflicts/merge-record.js';
import type { RunContext } from '../context.js';
import { TestLists } from '../gates/test-lists.js';
import { runTrial } from '../gauntlet/trial.js';
import { GreenLineWriter } from '../green-line/writer.js';
import { Notifier } from '../notify/notifier.js';
import { Publisher } from '../publish/publisher.js';
import type { Reporter } from '../publish/pull-request.js';
import { CandidateBuilder } from '../queue/candidates.js';
import { listSuspects } from '../repair/list-suspects.js';
import { runConsult } from '../scheduler/consult.js';
import { requireDiskSpace } from '../storage/disk.js';
import { followEdits } from '../watch/live-edits.js';
import { SpecsWatch } from '../watch/specs.js';
import { Pool } from '../worktrees/pool.js';
import { removeSpareWorktrees } from '../worktrees/spare.js';
import { LocalRunner } from './local-runner.js';
import type { Hosts, Runner } from './runner.js';
import { StepLoop } from './step-loop.js';
import { Tasks } from './tasks.js';
import { WarmUp } from './warm-up.js';

/** Back-offs and the run's time limit come due with no event to announce them. */
const TICK_MS = 200;
const SYNC_BRANCHES_MS = 1000;

/** The loop: asks the core what to do, does it, and records what came of it. */
export class Supervisor {
  private readonly tasks = new Tasks();
  private readonly steps = new StepLoop(this.tasks, () => this.step());
  private readonly pool: Pool;
  private readonly warmUp: WarmUp;
  private readonly local: LocalRunner;
  private readonly testLists: TestLists;
  private readonly builder: CandidateBuilder;
  private readonly lineWriter: GreenLineWriter;
  private remote: Runner | undefined;
  private finalSyncAt: string | undefined;

  /** What each of the core's actions starts or stops. The publisher has its own. */
  private readonly performers: { [Type in Event['type']]?: (event: EventOf<Type>) => void } = {
    'attempt-started': ({ attempt }) => this.runAttempt(attempt, 'attempt'),
    'attempt-cancelled': ({ attempt }) => this.tasks.cancel(`attempt ${attempt}`),
    'item-told': () => {
      for (const delivery of this.context.noteDeliveries.values()) delivery.sendNew();
    },
    'build-started': ({ entries }) => this.build(entries),
    'gate-started': ({ gate }) => this.runGate(gate),
    'narrow-run-started': ({ gate }) => this.runNarrow(gate),
    'gate-cancelled': ({ gate }) => this.tasks.cancel(`gate ${gate}`),
    'landing-started': ({ landing }) => this.advanceLine(() => this.lineWriter.land(landing)),
    landed: () =>
      removeSettledMerges(this.context.repository, this.context.paths, this.context.recorder.state),
    'join-started': ({ commit }) => this.advanceLine(() => this.lineWriter.join(commit)),
    'remote-join-started': ({ commit }) => this.advanceLine(() => this.lineWriter.joinRemote(commit)),
    'consult-started': ({ consult }) =>
      this.tasks.start((signal) => runConsult(this.context, this.pool, consult, signal), 'consult'),
    'consult-cancelled': () => this.tasks.cancel('consult'),
    'trial-started': ({ trial }) =>
      this.tasks.start((signal) => runTrial(this.context, this.pool, trial, signal), `trial ${trial.id}`),
    'trial-cancelled': ({ trial }) => this.tasks.cancel(`trial ${trial}`),
    'search-started': (search) =>
      this.tasks.start(async () => this.context.recorder.record(await listSuspects(this.context, search))),
    'agent-metered': () => queueMicrotask(() => this.tasks.runStep(() => this.updateLimits())),
    'run-ended': () => this.tasks.close(),
  };

  constructor(
    readonly context: RunContext,
    greenBranch: GreenBranch,
  ) {
    this.pool = new Pool(context);
    this.testLists = new TestLists(context);
    this.warmUp = new WarmUp(context, this.pool, this.tasks);
    this.local = new LocalRunner(context, this.pool, this.testLists, this.warmUp);
    this.builder = new CandidateBuilder(context);
    this.lineWriter = new GreenLineWriter(context, greenBranch);
  }

  /** Settles once the run has ended and nothing of it is running. */
  async run(reporter: Reporter, hosts?: Hosts): Promise<End> {
    this.remote = hosts?.runner;
    const { recorder } = this.context;
    const notifier = new Notifier(this.context);
    const publisher = new Publisher(this.context, this.tasks, reporter, () => this.readPlan());
    const specs = new SpecsWatch(this.context);
    await Promise.all([this.lineWriter.syncBranches(), specs.read()]);
    this.testLists.followLine();
    recorder.listen((event) => {
      this.performers[event.type]?.(event as never);
      publisher.perform(event);
      this.stepSoon();
    });
    if (hosts) this.tasks.start((signal) => hosts.serve(signal));
    for (const id of recorder.state.attempts.running.keys()) this.runAttempt(id, 'recover');
    const watcher = followEdits(this.context, {
      onPlan: () => this.startLineTask(() => this.lineWriter.notePlanEdit()),
      onSpecs: () => this.startLineTask(() => this.lineWriter.runExclusively(() => specs.read())),
      runStep: (step) => this.tasks.runStep(step),
    });
    this.context.auditor.warm();
    this.stepSoon();

    const timers = [
      setInterval(() => this.stepSoon(), TICK_MS),
      setInterval(() => this.syncBranches(), SYNC_BRANCHES_MS),
    ];
    try {
      await this.tasks.closed;
    } finally {
      for (const timer of timers) clearInterval(timer);
      await Promise.all([notifier.close(), watcher.close(), this.context.auditor.close()]);
    }
    if (recorder.state.run.ended?.state === 'achieved') await removeSpareWorktrees(this.context);
    return recorder.state.run.ended ?? { state: 'stopped', reason: 'the supervisor stopped' };
  }

  /** Returns the reply for the user. */
  handleCommand(command: Command): string {
    const { events, reply } = handleCommand(this.context.recorder.state, command);
    this.context.recorder.record(...events);
    return reply;
  }

  readPlan(): Promise<void> {
    return this.lineWriter.notePlanEdit();
  }

  warn(text: string): void {
    this.tasks.runStep(() => this.context.recorder.warn(text));
  }

  interrupt(): void {
    const { recorder } = this.context;
    if (recorder.state.run.ended) return;
    this.tasks.runStep(() =>
      recorder.record({ type: 'run-ending', end: { state: 'stopped', reason: 'interrupted' } }),
    );
  }

  private stepSoon(): void {
    this.steps.runSoon();
  }

  /** Returns what it did, or undefined if there was nothing to do. */
  private step(): string | undefined {
    const { recorder } = this.context;
    const step = nextStep(recorder.state, Date.now(), {
      isIdle: this.lineWriter.isIdle,
      finalSyncAt: this.finalSyncAt,
    });
    if (step.kind === 'wait') return undefined;
    if (step.kind === 'final-sync') this.finalSyncAt = recorder.state.line.commit;
    if (step.kind === 'record') recorder.record(...step.events);
    else this.syncBranches();
    return step.kind === 'record' ? (step.events[0]?.type ?? step.kind) : step.kind;
  }

  private updateLimits(): void {
    const { recorder } = this.context;
    const rules = { ...recorder.state.policy, limits: this.context.policy().limits };
    recorder.record({ type: 'rules-changed', rules });
  }

  private runAttempt(id: number, how: 'attempt' | 'recover'): void {
    const { context } = this;
    const { recorder } = context;
    const attempt = recorder.state.attempts.running.get(id);
    const itemState = attempt && recorder.state.plan.items.get(attempt.item);
    if (!attempt || !itemState) return;
    this.tasks.start(async (signal) => {
      const result = await this.runnerFor(attempt)[how](attempt, itemState, signal);
      if (result.outcome.kind !== 'done') requireDiskSpace(context.paths);
      recorder.record(
        ...concludeAttempt(recorder.state, attempt, result, runClock(recorder.state, Date.now())),
      );
    }, `attempt ${id}`);
  }

  private runGate(id: number): void {
    const { recorder, paths } = this.context;
    const gate = recorder.state.gates.running.get(id);
    if (!gate) return;
    this.tasks.start(async (signal) => {
      const { result, lists } = await this.runnerFor(gate).gate(gate, signal);
      if (result.verdict === 'red') requireDiskSpace(paths);
      if (result.verdict === 'green' && gate.purpose !== 'goal')
        this.testLists.save(gate.point, result, lists);
      recorder.record(...concludeGate(recorder.state, id, result));
      this.testLists.followLine();
    }, `gate ${id}`);
    this.warmUp.checkOut();
  }

  private runNarrow(id: number): void {
    const { recorder } = this.context;
    const run = recorder.state.gates.running.get(id);
    const only = run?.only;
    if (!run || !only) return;
    this.tasks.start(async (signal) => {
      const result = await this.local.narrowRun(run, only, signal);
      recorder.record(...concludeNarrowRun(recorder.state, id, result));
    }, `gate ${id}`);
  }

  /** A run that is resumed without its hosts finds nothing of their attempts here, and starts those again. */
  private runnerFor({ host }: { host?: string }): Runner {
    return (host !== undefined && this.remote) || this.local;
  }

  private build(ids: readonly string[]): void {
    const { recorder } = this.context;
    const onto = chainTip(recorder.state);
    const entries = recorder.state.queue.waiting.filter((entry) => ids.includes(entry.id));
    this.tasks.start(async () => {
      const built = await despitePruning(() => this.builder.build(onto, entries));
      recorder.record({ type: 'candidates-built', onto: onto.commit, built });
    });
  }

  private syncBranches(): void {
    if (this.lineWriter.isIdle) this.startLineTask(() => this.lineWriter.syncBranches());
  }

  private advanceLine(move: () => Promise<void>): void {
    const { state } = this.context.recorder;
    this.startLineTask(async () => {
      await move();
      this.testLists.followLine();
      this.stepSoon();
      if (state.attempts.running.size > 0) await this.pool.updateRefs(state.line.commit);
    });
  }

  private startLineTask(move: () => Promise<void>): void {
    this.tasks.start(() => move().finally(() => this.stepSoon()));
  }
}
