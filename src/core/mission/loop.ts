import type { Claim } from '../attempts/events.js';
import { describeFinding } from '../attempts/findings.js';
import type { Failure } from '../attempts/outcome.js';
import { startGate } from '../gates/start.js';
import { newItem } from '../plan/item.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { MissionStep } from './mission.js';

/** Each landing ends one item, and the next iteration starts another. One that lands nothing is an attempt on the same. */
export function decideLoop(state: State): MissionStep {
  const { policy, line } = state;
  const { goal } = state.gates;
  if (state.plan.backlog.size > 0 && [...state.plan.backlog].some(({ status }) => status !== 'skipped'))
    return undefined;

  const steps = [...state.plan.items.values()].filter(({ origin }) => origin === 'step');
  const last = steps.at(-1);
  if (last?.landed && last.attempts.findLast(({ kind }) => kind === 'work')?.claim?.isComplete) {
    if (policy.until !== undefined && goal?.key !== line.key) return startGate(state, 'goal', line, []);
    if (!goal?.failure) return { achieved: 'the agent says that the work is complete, and the checks agree' };
  }
  if (state.run.ending) return undefined;
  const number = steps.length + 1;
  return [
    {
      type: 'items-added',
      origin: 'step',
      items: [newItem({ id: `step-${number}`, title: `Step ${number} of the loop` })],
    },
  ];
}

/**
 * Whether an agent's final message makes the promise. It must stand as a sentence of its own, outside quotes and
 * code, and not be the prompt's own words said back.
 */
export function isPromised(message: string, promise: string, prompt: string): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const told = linesOf(prompt);
  const isEcho = (first: string, second: string): boolean =>
    told.some((line, index) => line === first && told[index + 1] === second);
  const lines = linesOf(message);
  let isInFence = false;
  return lines.some((line, index) => {
    if (/^(```|~~~)/.test(line)) isInFence = !isInFence;
    if (isInFence || line.startsWith('>') || !line.endsWith(promise)) return false;
    const lead = line.slice(0, -promise.length).trimEnd();
    if (lead !== '') return /[.!]$/.test(lead) && !told.includes(line);
    const [before, after] = [lines[index - 1] ?? '', lines[index + 1] ?? ''];
    if (isEcho(before, line) || isEcho(line, after)) return false;
    // "I will print:" on the line above is as much a quotation as quotes are.
    return !/\b(if|when|once|until|will|would|not)\b.*:$/i.test(before);
  });
}

/** The prompt is the person's, word for word. Only what the agent could not find out for itself is added. */
export function notesForIteration({ line, gates }: State, { attempts, replies }: ItemState): string {
  const last = attempts.at(-2);
  const failed = last?.work && last.outcome?.kind === 'failed' ? last.outcome : undefined;
  const failure: Failure | undefined = last?.refusal ?? failed;
  const unmet = gates.goal?.key === line.key ? gates.goal.failure : undefined;
  const notes = [
    ...(last?.findings ?? []).filter(({ isCertain }) => !isCertain).map(describeFinding),
    ...(failure
      ? [`The last iteration's changes have not landed: ${failure.reason}\n${failure.evidence ?? ''}`]
      : []),
    ...(unmet ? [`The work was called complete, but ${unmet.reason}\n${unmet.evidence ?? ''}`] : []),
    ...replies.map(({ question, answer }) => `You asked: ${question}\nThe answer: ${answer}`),
  ];
  return notes.map((note) => `\n\n---\n${note.trimEnd()}\n`).join('');
}

/** An iteration's claim. Only the promise makes one that changed nothing count. */
export function iterationClaim(claim: Claim, isComplete: boolean, promise: string): Claim {
  const { outcome, note } = claim.answer;
  const counted = isComplete ? 'no-change' : undefined;
  const answer = { note, outcome: outcome === 'question' ? outcome : counted } as const;
  return { ...claim, answer, isComplete, message: claim.message.replaceAll(promise, '') };
}
