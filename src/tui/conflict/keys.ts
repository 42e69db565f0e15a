import type { ConflictSession } from '../../core/conflicts/session.js';
import type { KeyGroups } from '../parts/help.js';
import type { Hint } from '../parts/hints.js';

export function keyGroupsOf({ isItem }: ConflictSession): KeyGroups {
  const ending: KeyGroups[string] = [
    ['a', 'ask the resolver agent, with a hint'],
    ['r', 'have the item done again'],
    ['x', 'skip the item'],
  ];
  return {
    Choose: [
      ['o t b', 'ours, theirs or both for this hunk'],
      ['O T B', 'the same for the whole file'],
      ['u', 'undo the last choice'],
      ['U', 'start this file over'],
      ['e m s', 'editor, merge tool, shell'],
    ],
    Look: [
      ['← →', 'previous, next hunk'],
      ['tab shift-tab', 'next, previous file'],
      ['↑ ↓ PgUp PgDn', 'scroll'],
      ['p', 'preview the result'],
      ['!', 'the last failure'],
    ],
    Finish: [
      ['enter', 'send the result to the gates'],
      ['q', 'leave, and keep your choices'],
      ...(isItem ? ending : []),
    ],
  };
}

/** Most pressing first, because a narrow footer drops the last. */
export function hintsOf({ isItem, hasResolver, failure }: ConflictSession, isResolved: boolean): Hint[] {
  const hints: [string, string | false][] = [
    ['enter', isResolved && 'send to the gates'],
    ['o', 'ours'],
    ['t', 'theirs'],
    ['b', 'both'],
    ['O T B', 'whole file'],
    ['u', 'undo'],
    ['e', 'edit'],
    ['p', 'preview'],
    ['!', failure !== undefined && 'failure'],
    ['tab', 'next file'],
    ['← →', 'hunk'],
    ['U', 'start over'],
    ['a', hasResolver && 'ask agent'],
    ['r', isItem && 'redo'],
    ['x', isItem && 'skip'],
    ['m', 'mergetool'],
    ['s', 'shell'],
  ];
  return hints.flatMap(([key, label]) => (label ? { key, label } : []));
}
