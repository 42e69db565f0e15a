import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { criticPrompt } from '../../agents/prompts/critic.js';
import { ok, type Result } from '../../base/result.js';
import { sideBySide } from '../../checks/gauntlet/blind.js';
import { type Capture, hashOf, isSameContent, writeCapture } from '../../checks/gauntlet/capture.js';
import { measure } from '../../checks/gauntlet/measure.js';
import type { Unsuccessful } from '../../core/attempts/outcome.js';
import type { Judgement } from '../../core/gauntlet/events.js';
import type { CriticReply } from '../../core/gauntlet/hearing.js';
import {
  type AskCritic,
  newRoundEvidence,
  nextRoundStep,
  type RoundSetup,
} from '../../core/gauntlet/round.js';
import { criticAnswerSchema, voteOf } from '../../core/gauntlet/verdict.js';
import { askAboutFiles } from './blind-folder.js';
import { juryFor } from './critics.js';
import { capture, type TrialContext, trialCheck } from './trial-context.js';

/** Takes the steps that the core asks for, until it has a judgement. */
export async function judgeRound(
  trialContext: TrialContext,
  bar: Capture,
): Promise<Result<Judgement, Unsuccessful>> {
  const { context, gauntlet, piece, trial, sandbox } = trialContext;
  const setup: RoundSetup = {
    piece,
    round: trial.round ?? 0,
    sideOffset: sideOffset(trialContext),
    jurySize: (stage) => juryFor(context.settings, gauntlet, stage).length,
  };
  const evidence = newRoundEvidence();
  let ours: Capture = new Map();
  for (;;) {
    const step = nextRoundStep(context.recorder.state, setup, evidence);
    switch (step.kind) {
      case 'measure': {
        const check = trialCheck(trialContext, 'measure', step.run);
        evidence.measured = { shortfall: await measure(sandbox, check, piece.metrics) };
        break;
      }
      case 'capture': {
        const captured = await capture(trialContext, 'the capture', piece.capture);
        if (captured.ok) {
          ours = captured.value;
          await writeCapture(join(context.paths.logs, 'captures', piece.id), ours);
        }
        evidence.captured = captured.ok
          ? ok({ hash: hashOf(ours), isCopyOfBar: isSameContent(ours, bar) })
          : captured;
        break;
      }
      case 'ask': {
        const files = step.ours === 'A' ? sideBySide(ours, bar) : sideBySide(bar, ours);
        evidence.replies[step.stage].push(await askCritic(trialContext, step, files));
        break;
      }
      case 'end':
        return step.judgement;
    }
  }
}

/** Each critic gets a fresh context and a folder of its own. */
function askCritic(
  { context, gauntlet, piece, sandbox }: TrialContext,
  { stage, juror, ours }: AskCritic,
  files: Capture,
): Promise<CriticReply> {
  const spec = juryFor(context.settings, gauntlet, stage)[juror];
  if (!spec) throw new Error(`The ${stage} hearing has no critic ${juror + 1}`);
  const questions = piece.questions.map((text, index) => ({ number: index + 1, text }));
  sandbox.log(`Critic ${juror + 1} of the ${stage} hearing:\n`);
  return askAboutFiles(context, files, {
    role: 'critic',
    spec,
    sandbox,
    schema: criticAnswerSchema,
    prompt: (rejection, ...where) => criticPrompt.render({ questions, rejection }, ...where),
    take: (answer) => voteOf(answer, questions.length, ours),
  });
}

/** Makes the side that ours starts on differ by run and by piece. */
function sideOffset({ context, piece }: TrialContext): number {
  return createHash('sha256').update(`${context.recorder.state.run.id} ${piece.id}`).digest().readUInt8();
}
