import { err, ok } from '../../../src/base/result.js';
import { BadAnswer } from '../../../src/core/agents/bad-answer.js';
import type { Unsuccessful } from '../../../src/core/attempts/outcome.js';
import type { Event } from '../../../src/core/events.js';
import {
  type BarTrial,
  checkCapturedBar,
  concludePinning,
  haltForChangedBar,
  isPinnedBar,
  rejectBar,
} from '../../../src/core/gauntlet/bar.js';
import { concludeRound, dropTrial, interruptTrial } from '../../../src/core/gauntlet/conclude.js';
import type { Trial } from '../../../src/core/gauntlet/events.js';
import type { CriticReply } from '../../../src/core/gauntlet/hearing.js';
import {
  type AskCritic,
  newRoundEvidence,
  nextRoundStep,
  type RoundEvidence,
  type RoundSetup,
} from '../../../src/core/gauntlet/round.js';
import type { Gauntlet } from '../../../src/core/gauntlet/spec.js';
import { metricFaults, voteOf } from '../../../src/core/gauntlet/verdict.js';
import { launchAgent } from './agents.js';
import { randomFailure } from './attempts.js';
import { improvementsTo } from './repository.js';
import type { Supervisor, Task } from './supervisor.js';
import type { World } from './world.js';

/** The hash of every bar, until something tampers with the stored copy. */
export const BAR_HASH = 'bar';

const USAGE = { inputTokens: 6, outputTokens: 4, cachedTokens: 0, costUsd: 0.1 };

/** The captures, the measurements and the critics. The production rules choose each step and judge the results. */
export function* runTrial(supervisor: Supervisor, trial: Trial): Task {
  const { world, state } = supervisor;
  const gauntlet = world.mission as Gauntlet;
  const piece = gauntlet.pieces.find(({ id }) => id === trial.piece);
  const barTrial = { gauntlet, piece, trial, barFolder: 'bars' };
  yield world.random.between(10, 200);
  let events: Event[];
  if (world.injects('captures', 0.05)) events = dropTrial(state, trial, { kind: 'failed', reason: 'set-up' });
  else if (trial.round === undefined) events = yield* pinBar(supervisor, barTrial);
  else if (!isPinnedBar(state, piece, world.storedBars.get(piece.id)))
    events = haltForChangedBar(state, barTrial);
  else events = yield* judgeRound(supervisor, barTrial);
  supervisor.record(...(supervisor.aborted.has(`trial ${trial.id}`) ? interruptTrial(state, trial) : events));
}

function* pinBar(supervisor: Supervisor, barTrial: BarTrial): Generator<number, Event[]> {
  const { world, state } = supervisor;
  yield world.random.between(10, 200);
  if (world.injects('bars', 0.1))
    return rejectBar(state, barTrial, { reason: 'the capture of the bar failed' });
  const mismatch = checkCapturedBar(state, barTrial, BAR_HASH);
  if (mismatch) return mismatch;
  yield world.random.between(50, 500);
  const failure = launchAgent(supervisor, 'reviewer') ?? randomFailure(supervisor);
  if (failure) return dropTrial(state, barTrial.trial, failure as Unsuccessful);
  world.storedBars.set(barTrial.piece.id, BAR_HASH);
  const pass = !world.injects('bars', 0.1);
  return concludePinning(state, barTrial, BAR_HASH, { pass, reason: 'it shows an error page' });
}

function* judgeRound(supervisor: Supervisor, barTrial: BarTrial): Generator<number, Event[]> {
  const { world, state } = supervisor;
  const { piece, trial } = barTrial;
  const setup: RoundSetup = {
    piece,
    round: trial.round,
    sideOffset: world.random.between(0, 1),
    jurySize: (stage) => jurySize(world, stage),
  };
  const evidence = newRoundEvidence();
  for (;;) {
    const step = nextRoundStep(state, setup, evidence);
    if (step.kind === 'end') return concludeRound(state, trial, step.judgement);
    yield world.random.between(20, 400);
    if (step.kind === 'measure') evidence.measured = measure(world, barTrial);
    else if (step.kind === 'capture') evidence.captured = capture(world, trial);
    else evidence.replies[step.stage].push(askCritic(supervisor, barTrial, step));
  }
}

export function jurySize({ mission, critics }: World, stage: string): number {
  return stage === 'confirming' ? (mission as Gauntlet).confirm.length || 1 : critics;
}

function measure(world: World, { piece, trial }: BarTrial): RoundEvidence['measured'] {
  const isShort = world.injects('captures', 0.2);
  const metrics = isShort ? world.random.pick([{}, { startMs: 101 }, { startMs: '1' }]) : { startMs: 100 };
  if (!isShort) world.notifyCheckers({ type: 'metrics-hold', trial: trial.id });
  const [reason] = metricFaults(piece.metrics, metrics);
  return { shortfall: reason === undefined ? undefined : { reason } };
}

/** A capture is a function of the changes that were made to its piece. */
function capture(world: World, { id, piece, commit }: Trial): RoundEvidence['captured'] {
  if (world.injects('captures', 0.1)) return err({ reason: 'the capture failed' });
  const changes = improvementsTo(piece, world.repository.tree(commit));
  const hash = world.injects('captures', 0.1)
    ? BAR_HASH
    : `ours ${changes.map((change) => change.id).sort()}`;
  world.notifyCheckers({ type: 'ours-captured', trial: id, hash });
  return ok({ hash, isCopyOfBar: hash === BAR_HASH });
}

function askCritic(
  supervisor: Supervisor,
  { piece, trial }: BarTrial,
  { stage, ours }: AskCritic,
): CriticReply {
  const { world } = supervisor;
  const { random } = world;
  const failure = launchAgent(supervisor, 'critic') ?? randomFailure(supervisor);
  if (failure) return err(failure as Unsuccessful);
  supervisor.record({ type: 'usage-reported', role: 'critic', usage: USAGE });

  const isBetter =
    improvementsTo(piece.id, world.repository.tree(trial.commit)).length >=
    world.improvementsToWin.get(piece.id);
  const fair = isBetter === (ours === 'A') ? 'A' : 'B';
  const habit = world.injects('critics', 0.4)
    ? random.pick([['A'], ['A', 'B'], ['A', 'B', 'silent']])
    : [fair];
  const answers = piece.questions.map(() => random.pick(habit));
  if (world.injects('bad-answers', 0.1)) answers.push(fair);
  const scenarios = random.chance(0.15) ? [`scenario ${random.between(1, 9)}`] : [];
  try {
    const vote = voteOf({ answers, gap: `gap ${trial.id}`, scenarios }, piece.questions.length, ours);
    world.notifyCheckers({ type: 'critic-answers', trial: trial.id, stage, ours, answers });
    return ok(vote);
  } catch (error) {
    if (!(error instanceof BadAnswer)) throw error;
    return err({ kind: 'failed', reason: 'no usable answer' });
  }
}
