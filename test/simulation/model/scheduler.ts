import { BadAnswer } from '../../../src/core/agents/bad-answer.js';
import type { Outcome } from '../../../src/core/attempts/outcome.js';
import type { Item } from '../../../src/core/plan/item.js';
import { applyAnswer, concludeConsult, itemsInQuestion } from '../../../src/core/scheduler/apply-answer.js';
import type { Consult } from '../../../src/core/scheduler/events.js';
import { launchAgent } from './agents.js';
import { randomFailure } from './attempts.js';
import { failsUntil } from './repository.js';
import { FILES } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';

const TRIES = 3;

/** The scheduler and the reviewer. Their answers go through the production checks. */
export function runConsult(supervisor: Supervisor, consult: Consult): Task {
  const { world, state } = supervisor;
  // The engine reads these the moment that the action is recorded.
  const shown = itemsInQuestion(state, consult);
  const { commit } = state.line;
  const fail = (outcome: Outcome) => supervisor.record(...concludeConsult(state, consult, outcome));
  return (function* () {
    for (let tries = 0; tries < TRIES; tries++) {
      const reply = world.injects('bad-answers', 0.4)
        ? badAnswer(supervisor, shown)
        : answer(supervisor, consult, shown, commit);
      yield world.random.between(100, 2000);
      if (supervisor.aborted.has('consult')) return fail({ kind: 'interrupted', reason: 'cancelled' });
      const role = consult.reason === 'review' || consult.reason === 'judge' ? 'reviewer' : 'scheduler';
      const failure = launchAgent(supervisor, role) ?? randomFailure(supervisor);
      if (failure) return fail(failure);
      try {
        return supervisor.record(...applyAnswer(state, consult, shown, reply), { type: 'consult-ended' });
      } catch (error) {
        if (!(error instanceof BadAnswer)) throw error;
      }
    }
    fail({ kind: 'failed', reason: 'no usable answer' });
  })();
}

function answer(
  { world, state }: Supervisor,
  { id, reason }: Consult,
  shown: Item[],
  commit: string,
): unknown {
  const { random } = world;
  if (reason === 'judge') return { pass: !failsUntil(world.repository.tree(commit)), reason: 'as it stands' };
  if (reason === 'review') {
    const item = random.chance(0.6) ? random.pick(shown)?.id : undefined;
    return { pass: !world.injects('off-course', 0.6), reason: 'off course', item };
  }
  const kept = random.some(shown, reason === 'split' ? 0.3 : 0.8).map((item) => ({
    id: item.id,
    detail: reason !== 'order' && random.chance(0.4) ? `reworded in ${id}` : undefined,
  }));
  const least = reason === 'goal' && !world.injects('bad-answers', 0.5) ? 1 : 0;
  const count = reason === 'order' ? 0 : random.between(least, 2);
  const added = Array.from({ length: count }, (_, at) => ({
    id: `new-${id}-${at}`,
    title: `new ${id} ${at}`,
  }));
  const items = [...kept, ...added];
  const earlier = (at: number) => items.slice(0, at).map((item) => item.id);
  const others = [...state.plan.items.keys()].filter((other) => !shown.some((item) => item.id === other));
  return {
    items: items.map((item, at) =>
      random.chance(0.5)
        ? item
        : {
            ...item,
            after: [...random.some(earlier(at), 0.3), ...random.some(others, 0.1)],
            touches: random.some(FILES, 0.1),
          },
    ),
  };
}

function badAnswer({ world }: Supervisor, shown: Item[]): unknown {
  const ids = shown.map(({ id }) => id);
  return world.random.pick([
    undefined,
    { items: 'none' },
    { items: [] },
    { items: ids.map((id) => ({ id, after: ids })) },
    { items: ids.map((id) => ({ id, after: ['unknown'] })) },
    { items: [...ids, ...ids].map((id) => ({ id })) },
    { pass: false, reason: 'off course', item: 'unknown' },
  ]);
}
