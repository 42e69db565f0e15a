import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { criticPrompt } from '../../agents/prompts/critic.js';
import { sideBySide } from '../../checks/gauntlet/blind.js';
import { type Capture, hashOf, isSameContent, writeCapture } from '../../checks/gauntlet/capture.js';
import { measure } from '../../checks/gauntlet/measure.js';
import { isRefunded, type Outcome, type Setback } from '../../core/attempts/outcome.js';
import type { Hearing, Judgement, Side, Vote } from '../../core/gauntlet/events.js';
import { recordOf } from '../../core/gauntlet/state.js';
import { criticAnswerSchema, juryChoice, STAGES, verdictOf, voteOf } from '../../core/gauntlet/verdict.js';
import { askAbout } from './blind-folder.js';
import { criticsOf } from './critics.js';
import { capture, checkOf, type TrialBench } from './trial-context.js';

/** The cheapest first: the numeric gates, the capture, then the critics. An outcome says why there is no judgement. */
export async function judgeRound(bench: TrialBench, bar: Capture): Promise<Judgement | Outcome> {
  const { context, piece, site } = bench;
  const lost = (setback: Setback, hash?: string): Judgement => ({
    ...setback,
    verdict: 'lost',
    hash,
    hearings: [],
  });

  const shortfall =
    piece.measure && (await measure(site, checkOf(bench, 'measure', piece.measure), piece.metrics));
  if (shortfall) return lost(shortfall);
  const ours = await capture(bench, 'the capture', piece.capture);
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
    const side = sideOf(bench, stage);
    const hearing = await hear(
      bench,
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
  { context, gauntlet, piece, site }: TrialBench,
  stage: Hearing['stage'],
  ours: Side,
  files: Capture,
): Promise<Hearing | Outcome> {
  const critics = criticsOf(context.settings, gauntlet);
  const jury = stage === 'confirming' ? critics.confirming : critics.jury;
  const questions = piece.questions.map((text, index) => ({ number: index + 1, text }));
  const votes: Vote[] = [];
  let failure: Outcome | undefined;
  for (const [index, spec] of jury.entries()) {
    site.log(`Critic ${index + 1} of the ${stage} hearing:\n`);
    const ending = await askAbout(context, files, {
      role: 'critic',
      spec,
      site,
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
function sideOf({ context, piece, trial }: TrialBench, stage: Hearing['stage']): Side {
  const start = createHash('sha256').update(`${context.recorder.state.run} ${piece.id}`).digest().readUInt8();
  return (start + (trial.round ?? 0) + Number(stage === 'swapped')) % 2 === 0 ? 'A' : 'B';
}
