import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { criticPrompt } from '../../agents/prompts/critic.js';
import { err, ok, type Result } from '../../base/result.js';
import { sideBySide } from '../../checks/gauntlet/blind.js';
import { type Capture, hashOf, isSameContent, writeCapture } from '../../checks/gauntlet/capture.js';
import { measure } from '../../checks/gauntlet/measure.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Folder, Hearing, Judgement } from '../../core/gauntlet/events.js';
import { type CriticReply, concludeHearing, folderOfOurs, nextStage } from '../../core/gauntlet/hearing.js';
import {
  criticAnswerSchema,
  judgeCapture,
  lostUnheard,
  verdictOf,
  voteOf,
} from '../../core/gauntlet/verdict.js';
import { askAboutFiles } from './blind-folder.js';
import { juryFor } from './critics.js';
import { capture, checkOf, type TrialContext } from './trial-context.js';

/** Judges a round by the cheapest check first: the numeric gates, the capture, then the critics. */
export async function judgeRound(
  trialContext: TrialContext,
  bar: Capture,
): Promise<Result<Judgement, Unsuccessful>> {
  const { context, piece, trial, sandbox } = trialContext;
  const shortfall =
    piece.measure && (await measure(sandbox, checkOf(trialContext, 'measure', piece.measure), piece.metrics));
  if (shortfall) return ok(lostUnheard(shortfall));
  const captured = await capture(trialContext, 'the capture', piece.capture);
  if (!captured.ok) return ok(lostUnheard(captured.error));
  const ours = captured.value;
  await writeCapture(join(context.paths.logs, 'captures', piece.id), ours);

  const hash = hashOf(ours);
  const isCopyOfBar = isSameContent(ours, bar);
  const loss = judgeCapture(context.recorder.state, piece.id, { hash, isCopyOfBar });
  if (loss) return ok(loss);

  const hearings: Hearing[] = [];
  for (let stage = nextStage(hearings); stage; stage = nextStage(hearings)) {
    const side = folderOfOurs(sideOffset(trialContext), trial.round ?? 0, stage);
    const hearing = await holdHearing(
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
async function holdHearing(
  { context, gauntlet, piece, sandbox }: TrialContext,
  stage: Hearing['stage'],
  ours: Folder,
  files: Capture,
): Promise<Result<Hearing, Unsuccessful>> {
  const jury = juryFor(context.settings, gauntlet, stage);
  const questions = piece.questions.map((text, index) => ({ number: index + 1, text }));
  const replies: CriticReply[] = [];
  for (const [index, spec] of jury.entries()) {
    sandbox.log(`Critic ${index + 1} of the ${stage} hearing:\n`);
    const reply = await askAboutFiles(context, files, {
      role: 'critic',
      spec,
      sandbox,
      schema: criticAnswerSchema,
      prompt: (rejection, ...where) => criticPrompt.render({ questions, rejection }, ...where),
      take: (answer) => voteOf(answer, questions.length, ours),
    });
    replies.push(reply);
    const hearing = concludeHearing({ stage, ours }, replies, jury.length);
    if (hearing) return hearing;
  }
  return err({ kind: 'failed', reason: 'there is no critic' });
}

/** Makes the side that ours starts on differ by run and by piece. */
function sideOffset({ context, piece }: TrialContext): number {
  return createHash('sha256').update(`${context.recorder.state.run.id} ${piece.id}`).digest().readUInt8();
}
