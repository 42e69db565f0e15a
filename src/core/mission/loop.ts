import type { Claim } from '../attempts/events.js';
import { describeFinding } from '../attempts/findings.js';
import type { Failure } from '../attempts/outcome.js';
import { startGate } from '../gates/start.js';
import { newItem } from '../plan/item.js';
import type { ItemState } from '../plan/state.js';
import type { State } from '../state.js';
import type { MissionStep } from './mission.js';

/** Adds a step item once the last has landed. An iteration that lands nothing is a failed attempt at the same step. */
export function decideLoop(state: State): MissionStep {
  const { policy, line } = state;
  const { goal } = state.gates;
  if ([...state.plan.backlog].some(({ status }) => status !== 'skipped')) return undefined;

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
 * Whether an agent's final message makes the promise. The promise must be a sentence of its own, outside quotes and
 * code, and not an echo of the prompt.
 */
export function isPromised(message: string, promise: string, prompt: string): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const promptLines = linesOf(prompt);
  const isEcho = (first: string, second: string): boolean =>
    promptLines.some((line, index) => line === first && promptLines[index + 1] === second);
  const lines = linesOf(message);
  let isInFence = false;
  return lines.some((line, index) => {
    if (/^(```|~~~)/.test(line)) isInFence = !isInFence;
    if (isInFence || line.startsWith('>') || !line.endsWith(promise)) return false;
    const lead = line.slice(0, -promise.length).trimEnd();
    if (lead !== '') return /[.!]$/.test(lead) && !promptLines.includes(line);
    const [before, after] = [lines[index - 1] ?? '', lines[index + 1] ?? ''];
    if (isEcho(before, line) || isEcho(line, after)) return false;
    // After a line such as "I will print:", the promise is only being quoted.
    return !/\b(if|when|once|until|will|would|not)\b.*:$/i.test(before);
  });
}

/** What is appended to the user's prompt: only what the agent could not find out for itself. */
export function notesForIteration(state: State, { attempts, replies }: ItemState): string {
  const last = attempts.at(-2);
  const failed = last?.work && last.outcome?.kind === 'failed' ? last.outcome : undefined;
  const failure: Failure | undefined = last?.refusal ?? failed;
  const unmet = failureOfUntil(state);
  const notes = [
    ...(last?.findings ?? []).filter(({ isCertain }) => !isCertain).map(describeFinding),
    ...(failure
      ? [`The last iteration's changes have not landed: ${failure.reason}\n${failure.evidence ?? ''}`]
      : []),
    ...(unmet ? [`The work was called complete, but ${unmet.reason}\n${unmet.evidence ?? ''}`] : []),
    ...replies.map(({ question, answer }) =>
      question === ''
        ? `A note from the project's owner: ${answer}`
        : `You asked: ${question}\nThe answer: ${answer}`,
    ),
  ];
  return notes.map((note) => `\n\n---\n${note.trimEnd()}\n`).join('');
}

/**
 * An iteration that changed nothing fails, unless it made the promise. It fails even then if `until` has already
 * failed on this tree: otherwise an agent that only repeats the promise would never use up the loop's patience.
 */
export function iterationClaim(state: State, claim: Claim, isComplete: boolean, promise: string): Claim {
  const { outcome, subject, note } = claim.answer;
  const ifUnchanged = isComplete && !failureOfUntil(state) ? 'no-change' : undefined;
  const answer = { subject, note, outcome: outcome === 'question' ? outcome : ifUnchanged } as const;
  return { ...claim, answer, isComplete, message: claim.message.replaceAll(promise, '') };
}

function failureOfUntil({ gates, line }: State): Failure | undefined {
  return gates.goal?.key === line.key ? gates.goal.failure : undefined;
}
