import { barPrompt } from '../../agents/prompts/critic.js';
import { type Capture, hashOf, inFolder, readCapture, writeCapture } from '../../checks/gauntlet/capture.js';
import { parseAnswer } from '../../core/agents/bad-answer.js';
import { verdictSchema } from '../../core/agents/jury.js';
import type { Event } from '../../core/events.js';
import { checkCapturedBar, concludePinning, isPinnedBar, rejectBar } from '../../core/gauntlet/bar.js';
import { dropTrial } from '../../core/gauntlet/conclude.js';
import { askAboutFiles } from './blind-folder.js';
import { criticsOf } from './critics.js';
import { capture, type TrialContext } from './trial-context.js';

/** Captures the bar, has an agent check that it shows what it should, and stores it. */
export async function pinBar(trialContext: TrialContext): Promise<Event[]> {
  const { context, gauntlet, piece, trial, sandbox, barFolder } = trialContext;
  const { state } = context.recorder;
  const captured = await capture(trialContext, `the capture of the bar of ${piece.id}`, piece.bar.capture);
  if (!captured.ok) return rejectBar(state, trialContext, captured.error);
  const bar = captured.value;
  const hash = hashOf(bar);
  const mismatch = checkCapturedBar(state, trialContext, hash);
  if (mismatch) return mismatch;

  // The bar goes in a subfolder: in the agent's working folder, its CLI would obey any settings and hooks in the bar.
  const shown = new Map(inFolder('reference', bar));
  const { reviewer } = context.settings.roles;
  const verdict = await askAboutFiles(context, shown, {
    role: reviewer ? 'reviewer' : 'critic',
    spec: reviewer ?? criticsOf(context.settings, gauntlet).jury[0],
    sandbox: { ...sandbox, env: { ...sandbox.env, SUPERVISE_REASON: 'bar' } },
    schema: verdictSchema,
    prompt: (rejection, ...where) => barPrompt.render({ shows: piece.bar.shows, rejection }, ...where),
    take: (answer) => parseAnswer(verdictSchema, answer),
  });
  if (!verdict.ok) return dropTrial(state, trial, verdict.error);
  await writeCapture(barFolder, bar);
  return concludePinning(state, trialContext, hash, verdict.value);
}

/** The stored bar, which is hashed again for every round. Undefined if it is not the one that was pinned. */
export async function loadBar({ context, piece, barFolder }: TrialContext): Promise<Capture | undefined> {
  const bar = await readCapture(barFolder);
  return bar.ok && isPinnedBar(context.recorder.state, piece, hashOf(bar.value)) ? bar.value : undefined;
}
