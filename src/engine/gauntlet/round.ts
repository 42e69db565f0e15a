import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { criticPrompt } from '../../agents/prompts/critic.js';
import { err, ok, type Result } from '../../base/result.js';
import { sideBySide } from '../../checks/gauntlet/blind.js';
import { type Capture, hashOf, isSameContent, writeCapture } from '../../checks/gauntlet/capture.js';
import { measure } from '../../checks/gauntlet/measure.js';
import { isRefunded, type Unsuccessful } from '../../core/attempts/outcome.js';
import type { Folder, Hearing, Judgement, Vote } from '../../core/gauntlet/events.js';
import {
  criticAnswerSchema,
  judgeRepeatedCapture,
  juryChoice,
  lostUnheard,
  nextStage,
  verdictOf,
  voteOf,
} from '../../core/gauntlet/verdict.js';
import { askAboutFiles } from './blind-folder.js';
import { criticsOf } from './critics.js';
import { capture, checkOf, type TrialContext } from './trial-context.js';

/** The cheapest first: the numeric gates, the capture, then the critics. */
export async function judgeRound(
  trialContext: TrialContext,
  bar: Capture,
): Promise<Result<Judgement, Unsuccessful>> {
  const { context, piece, sandbox } = trialContext;
  const shortfall =
    piece.measure && (await measure(sandbox, checkOf(trialContext, 'measure', piece.measure), piece.metrics));
  if (shortfall) return ok(lostUnheard(shortfall));
  const captured = await capture(trialContext, 'the capture', piece.capture);
  if (!captured.ok) return ok(lostUnheard(captured.error));
  const ours = captured.value;
  await writeCapture(join(context.paths.logs, 'captures', piece.id), ours);

  const hash = hashOf(ours);
  if (isSameContent(ours, bar)) return ok(lostUnheard({ reason: 'its capture is a copy of the bar' }, hash));
  const repeated = judgeRepeatedCapture(context.recorder.state, piece.id, hash);
  if (repeated) return ok(repeated);

  const hearings: Hearing[] = [];
  for (let stage = nextStage(hearings); stage; stage = nextStage(hearings)) {
    const side = sideOf(trialContext, stage);
    const hearing = await hear(
      trialContext,
      stage,
      side,
      side === 'A' ? sideBySide(ours, bar) : sideBySide(bar, ours),
    );
    if (!hearing.ok) return hearing;
    hearings.push(hearing.value);
  }
  return ok({ ...verdictOf(hearings), hash, hearings });
}

/** Asks the jurors in turn, each in a fresh context and folder, until the majority is certain. */
async function hear(
  { context, gauntlet, piece, sandbox }: TrialContext,
  stage: Hearing['stage'],
  ours: Folder,
  files: Capture,
): Promise<Result<Hearing, Unsuccessful>> {
  const critics = criticsOf(context.settings, gauntlet);
  const jury = stage === 'confirming' ? critics.confirming : critics.jury;
  const questions = piece.questions.map((text, index) => ({ number: index + 1, text }));
  const votes: Vote[] = [];
  let failure: Unsuccessful | undefined;
  for (const [index, spec] of jury.entries()) {
    sandbox.log(`Critic ${index + 1} of the ${stage} hearing:\n`);
    const ending = await askAboutFiles(context, files, {
      role: 'critic',
      spec,
      sandbox,
      schema: criticAnswerSchema,
      prompt: (rejection, ...where) => criticPrompt.render({ questions, rejection }, ...where),
      take: (answer) => voteOf(answer, questions.length, ours),
    });
    if (!ending.ok && isRefunded(ending.error)) return ending;
    if (!ending.ok) failure = ending.error;
    else votes.push(ending.value);

    const choice = juryChoice(votes, index + 1, jury.length);
    // A round that only broken critics kept from ours is no loss: the builder could do nothing about it.
    if (choice === 'none' && failure) break;
    if (choice) return ok({ stage, ours, choice, votes });
  }
  return err(failure ?? { kind: 'failed', reason: 'there is no critic' });
}

/** Which side ours starts on differs by run and by piece, and alternates by round. */
function sideOf({ context, piece, trial }: TrialContext, stage: Hearing['stage']): Folder {
  const start = createHash('sha256')
    .update(`${context.recorder.state.run.id} ${piece.id}`)
    .digest()
    .readUInt8();
  return (start + (trial.round ?? 0) + Number(stage === 'swapped')) % 2 === 0 ? 'A' : 'B';
}
