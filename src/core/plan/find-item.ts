import { closestMatch } from '../../base/did-you-mean.js';
import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import type { State } from '../state.js';
import { slug } from './item.js';
import type { ItemState } from './state.js';

/** The item that the user means: by its exact id, else by its number in the plan, else by a prefix of only its id. */
export function findItem(state: State, name: string): ItemState {
  const { items } = state.plan;
  const all = [...items.values()];
  const number = /^#?[1-9]\d*$/.test(name) ? Number(name.replace('#', '')) : undefined;
  const [numbered = ''] = [...itemNumbers(state)].find(([, each]) => each === number) ?? [];
  const named = items.get(name) ?? items.get(numbered);
  if (named) return named;
  const [first, ...others] = name === '' ? [] : all.filter(({ item }) => item.id.startsWith(name));
  if (first && others.length === 0) return first;
  if (first) {
    const ids = [first, ...others].map(({ item }) => oneLine(item.id));
    throw new UserError(
      `several items start with ${oneLine(name)}: ${listOf(ids, 5)}`,
      'Type more of its id, or its number.',
    );
  }
  const guesses = guessItems(all, name);
  throw new UserError(
    `this run has no item ${oneLine(name)}`,
    guesses.length > 0
      ? `Did you mean ${listOf(guesses.map((id) => oneLine(id)))}?`
      : 'List the items with: supervise status\nEarlier runs are listed by: supervise runs',
  );
}

/** Each item's number, by id: its issue's, or else its place in the plan from 1, with the fleet's own items last. */
export function itemNumbers({ plan }: State): Map<string, number> {
  const items = [...plan.items.values()].map(({ item }) => item);
  let last = items.reduce((highest, { issue = 0 }) => Math.max(highest, issue), 0);
  return new Map(items.map(({ id, issue }) => [id, issue ?? ++last]));
}

function guessItems(all: ItemState[], name: string): string[] {
  const misspelt = closestMatch(
    name,
    all.map(({ item }) => item.id),
  );
  if (misspelt !== undefined) return [misspelt];
  const words = name.trim().toLowerCase();
  return all
    .filter(
      ({ item }) =>
        words !== '' && (item.id === slug(name) || `${item.id} ${item.title}`.toLowerCase().includes(words)),
    )
    .map(({ item }) => item.id);
}

/** The worker's attempt with this number, then the resolutions of its work. */
export function findAttempts({ item, attempts }: ItemState, number: string): ItemState['attempts'] {
  const found = attempts.filter((attempt) => String(attempt.number) === number);
  if (found.length > 0) return found;
  const numbers = [...new Set(attempts.map((attempt) => String(attempt.number)))];
  throw new UserError(
    `${oneLine(item.id)} has no attempt ${oneLine(number)}`,
    numbers.length > 0 ? `It has had: ${listOf(numbers, 20)}.` : 'It has had none yet.',
  );
}
