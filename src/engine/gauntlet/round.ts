import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { criticPrompt } from '../../agents/prompts/critic.js';
import { sideBySide } from '../../checks/gauntlet/blind.js';
import { type Capture, hashOf, isSameContent, writeCapture } from '../../checks/gauntlet/capture.js';
import { measure } from '../../checks/gauntlet/measure.js';
import { type Failure, isRefunded, type Outcome } from '../../core/attempts/outcome.js';
import type { Folder, Hearing, Judgement, Vote } from '../../core/gauntlet/events.js';
import { recordOf } from '../../core/gauntlet/state.js';
import { criticAnswerSchema, juryChoice, STAGES, verdictOf, voteOf } from '../../core/gauntlet/verdict.js';
import { askAboutFiles } from './blind-folder.js';
import { criticsOf } from './critics.js';
import { capture, checkOf, type TrialContext } from './trial-context.js';

/** The cheapest first: the numeric gates, the capture, then the critics. An outcome says why there is no judgement. */
export async function judgeRound(trialContext: TrialContext, bar: Capture): Promise<Judgement | Outcome> {
  const { context, piece, sandbox } = trialContext;
  const lost = (failure: Failure, hash?: string): Judgement => ({
    ...failure,
    verdict: 'lost',
    hash,
    hearings: [],
  });

  const shortfall =
    piece.measure && (await measure(sandbox, checkOf(trialContext, 'measure', piece.measure), piece.metrics));
  if (shortfall) return lost(shortfall);
  const ours = await capture(trialContext, 'the capture', piece.capture);
  if (!(ours instanceof Map)) return lost(ours);
  await writeCapture(join(context.paths.logs, 'captures', piece.id), ours);

  // Critics are noisy: asked often enough about the same files, they would choose ours by chance.
  const hash = hashOf(ours);
  if (isSameContent(ours, bar)) return lost({ reason: 'its capture is a copy of the bar' }, hash);
  const twin = recordOf(context.recorder.state.gauntlet, piece.id).rounds.find(
    (round) => round.hash === hash && round.verdict !== 'won',
  );
  if (twin) return lost({ reason: `its capture is the same as in round ${twin.number}` }, hash);

  const hearings: Hearing[] = [];
  for (const stage of STAGES) {
    const side = sideOf(trialContext, stage);
    const hearing = await hear(
      trialContext,
      stage,
      side,
      side === 'A' ? sideBySide(ours, bar) : sideBySide(bar, ours),
    );
    if ('kind' in hearing) return hearing;
    hearings.push(hearing);
    if (hearing.choice !== 'ours') break;
  }
  return { ...verdictOf(hearings), hash, hearings };
}

/** Asks the jurors in turn, each in a fresh context and folder, until the majority is certain. */
async function hear(
  { context, gauntlet, piece, sandbox }: TrialContext,
  stage: Hearing['stage'],
  ours: Folder,
  files: Capture,
): Promise<Hearing | Outcome> {
  const critics = criticsOf(context.settings, gauntlet);
  const jury = stage === 'confirming' ? critics.confirming : critics.jury;
  const questions = piece.questions.map((text, index) => ({ number: index + 1, text }));
  const votes: Vote[] = [];
  let failure: Outcome | undefined;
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
    if ('kind' in ending && isRefunded(ending)) return ending;
    if ('kind' in ending) failure = ending;
    else votes.push(ending.result);

    const choice = juryChoice(votes, index + 1, jury.length);
    // A round that only broken critics kept from ours is no loss: the builder could do nothing about it.
    if (choice === 'none' && failure) break;
    if (choice) return { stage, ours, choice, votes };
  }
  return failure ?? { kind: 'failed', reason: 'there is no critic' };
}

/** Which side ours starts on differs by run and by piece, and alternates by round. */
function sideOf({ context, piece, trial }: TrialContext, stage: Hearing['stage']): Folder {
  const start = createHash('sha256')
    .update(`${context.recorder.state.run.id} ${piece.id}`)
    .digest()
    .readUInt8();
  return (start + (trial.round ?? 0) + Number(stage === 'swapped')) % 2 === 0 ? 'A' : 'B';
}
