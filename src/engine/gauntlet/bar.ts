import { join } from 'node:path';
import { barPrompt } from '../../agents/prompts/critic.js';
import { err, type Result } from '../../base/result.js';
import { oneLine } from '../../base/text.js';
import { type Capture, hashOf, inFolder, readCapture, writeCapture } from '../../checks/gauntlet/capture.js';
import { parseAnswer } from '../../core/agents/bad-answer.js';
import { verdictSchema } from '../../core/agents/jury.js';
import type { Event } from '../../core/events.js';
import { dropTrial, haltTrial } from '../../core/gauntlet/decide.js';
import { recordOf } from '../../core/gauntlet/state.js';
import type { End } from '../../core/run/events.js';
import { askAboutFiles } from './blind-folder.js';
import { criticsOf } from './critics.js';
import { capture, type TrialContext } from './trial-context.js';

type Fault = Omit<End, 'state'>;

/** Captures the bar, has an agent check that it shows what it should, and keeps it. */
export async function pinBar(trialContext: TrialContext): Promise<Event[]> {
  const { context, gauntlet, piece, trial, sandbox } = trialContext;
  const { state } = context.recorder;
  const halt = (fault: Fault): Event[] => haltTrial(state, trial, fault);
  const remedy = `Mend the bar of ${piece.id} in ${gauntlet.file}, then run: supervise`;

  const captured = await capture(trialContext, `the capture of the bar of ${piece.id}`, piece.bar.capture);
  if (!captured.ok) return halt({ ...captured.error, remedy });
  const bar = captured.value;
  const hash = hashOf(bar);
  const { sha256 } = piece.bar;
  if (sha256 !== undefined && sha256 !== hash)
    return halt({ reason: `the bar of ${piece.id} has changed: its hash is ${hash}, not ${sha256}`, remedy });
  if ((recordOf(state.gauntlet, piece.id).bar?.hash ?? hash) !== hash) return halt(changed(trialContext));

  // Not in the agent's own folder, where its CLI would obey a stranger's settings and hooks.
  const shown = new Map(inFolder('reference', bar));
  const { reviewer } = context.settings.roles;
  const ending = await askAboutFiles(context, shown, {
    role: reviewer ? 'reviewer' : 'critic',
    spec: reviewer ?? criticsOf(context.settings, gauntlet).jury[0],
    sandbox: { ...sandbox, env: { ...sandbox.env, SUPERVISE_REASON: 'bar' } },
    schema: verdictSchema,
    prompt: (rejection, ...where) => barPrompt.render({ shows: piece.bar.shows, rejection }, ...where),
    take: (answer) => parseAnswer(verdictSchema, answer),
  });
  if (!ending.ok) return dropTrial(state, trial, ending.error);
  await writeCapture(folderOf(trialContext), bar);
  if (!ending.value.pass) {
    const reason = `the bar of ${piece.id} does not show what it should: ${oneLine(ending.value.reason, 600)}`;
    return halt({ reason, evidence: `What was captured is in ${folderOf(trialContext)}`, remedy });
  }
  return [{ type: 'bar-pinned', trial: trial.id, piece: piece.id, hash, capture: piece.bar.capture }];
}

/** The bar as it was pinned. It is hashed anew for every round. */
export async function loadBar(trialContext: TrialContext): Promise<Result<Capture, Fault>> {
  const bar = await readCapture(folderOf(trialContext));
  const pinned = recordOf(trialContext.context.recorder.state.gauntlet, trialContext.piece.id).bar;
  return bar.ok && hashOf(bar.value) === pinned?.hash ? bar : err(changed(trialContext));
}

function changed(trialContext: TrialContext): Fault {
  return {
    reason: `the bar of ${trialContext.piece.id} has changed since it was pinned`,
    evidence: `The pinned copy belongs in ${folderOf(trialContext)}`,
    remedy: 'Put the bar back as it was, or pin it anew and start from round 0: supervise --new',
  };
}

function folderOf({ context, piece }: TrialContext): string {
  return join(context.paths.store, 'bars', piece.id);
}
