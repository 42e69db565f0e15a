import { BadAnswer } from '../../../src/core/agents/bad-answer.js';
import type { Outcome } from '../../../src/core/attempts/outcome.js';
import type { Item } from '../../../src/core/plan/item.js';
import { applyAnswer, concludeConsult, itemsInQuestion } from '../../../src/core/scheduler/apply-answer.js';
import type { Consult } from '../../../src/core/scheduler/events.js';
import { randomMishap } from './attempts.js';
import { FILES } from './scenario.js';
import type { Supervisor, Task } from './supervisor.js';

const TRIES = 3;

/** The scheduler and the reviewer. Their answers go through the production checks. */
export function runConsult(it: Supervisor, consult: Consult): Task {
  const { world, state } = it;
  // The engine reads these the moment that the action is recorded.
  const shown = itemsInQuestion(state, consult);
  const fail = (outcome: Outcome) => it.record(...concludeConsult(state, consult, outcome));
  return (function* () {
    for (let tries = 0; tries < TRIES; tries++) {
      const reply = world.strikes('bad-answers', 0.4) ? badAnswer(it, shown) : answer(it, consult, shown);
      yield world.dice.between(100, 2000);
      if (it.aborted.has('consult')) return fail({ kind: 'interrupted', reason: 'cancelled' });
      const mishap = randomMishap(it);
      if (mishap) return fail(mishap);
      try {
        return it.record(...applyAnswer(state, consult, shown, reply), { type: 'consult-ended' });
      } catch (error) {
        if (!(error instanceof BadAnswer)) throw error;
      }
    }
    fail({ kind: 'failed', reason: 'no usable answer' });
  })();
}

function answer({ world, state }: Supervisor, { id, reason }: Consult, shown: Item[]): unknown {
  const { dice } = world;
  if (reason === 'review') {
    const item = dice.chance(0.6) ? dice.pick(shown)?.id : undefined;
    return { pass: !world.strikes('off-course', 0.6), reason: 'off course', item };
  }
  const kept = dice.some(shown, reason === 'split' ? 0.3 : 0.8).map((item) => ({
    id: item.id,
    detail: reason !== 'order' && dice.chance(0.4) ? `reworded in ${id}` : undefined,
  }));
  const count = reason === 'order' ? 0 : dice.between(0, 2);
  const added = Array.from({ length: count }, (_, at) => ({
    id: `new-${id}-${at}`,
    title: `new ${id} ${at}`,
  }));
  const items = [...kept, ...added];
  const earlier = (at: number) => items.slice(0, at).map((item) => item.id);
  const others = [...state.plan.items.keys()].filter((other) => !shown.some((item) => item.id === other));
  return {
    items: items.map((item, at) =>
      dice.chance(0.5)
        ? item
        : {
            ...item,
            after: [...dice.some(earlier(at), 0.3), ...dice.some(others, 0.1)],
            touches: dice.some(FILES, 0.1),
          },
    ),
  };
}

function badAnswer({ world }: Supervisor, shown: Item[]): unknown {
  const ids = shown.map(({ id }) => id);
  return world.dice.pick([
    undefined,
    { items: 'none' },
    { items: [] },
    { items: ids.map((id) => ({ id, after: ids })) },
    { items: ids.map((id) => ({ id, after: ['unknown'] })) },
    { items: [...ids, ...ids].map((id) => ({ id })) },
    { pass: false, reason: 'off course', item: 'unknown' },
  ]);
}
