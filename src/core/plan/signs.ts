import { oneLine } from '../../base/text.js';
import type { Event } from '../events.js';
import type { State } from '../state.js';
import type { Sign } from './events.js';

/** Every prompt carries every sign, so they must stay few and short. */
export const MAX_SIGNS = 40;
const MAX_SIGN_CHARACTERS = 300;

export const SELF_KILL_SIGN: Sign = {
  text: 'End only processes that you started, by their id. Never signal your parent or your process group, and never kill by name.',
  reason: 'an agent died by a signal that the supervisor did not send',
};

/** Nothing, if the run has that sign already or has no room for another. */
export function addSign(state: State, { text, reason }: Sign): Event[] {
  const sign = { text: oneLine(text, MAX_SIGN_CHARACTERS), reason: oneLine(reason) };
  const isKnown = state.plan.signs.some((earlier) => signKey(earlier.text) === signKey(sign.text));
  return sign.text === '' || isKnown || state.plan.signs.length >= MAX_SIGNS
    ? []
    : [{ type: 'sign-added', sign }];
}

/** Equal for signs that differ only in case, spacing or punctuation. */
export function signKey(text: string): string {
  return text.toLowerCase().replace(/[\s\p{P}]+/gu, '');
}
