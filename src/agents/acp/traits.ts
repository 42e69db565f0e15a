// What a run needs to know of an ACP agent before it starts one. This file does not load the SDK.
import type { Billing } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';

export const ACP_PERMIT = 'Its edits must stay in the worktree.';

/** Taking it as metered keeps the budgets on. */
export const ACP_BILLING: Billing = {
  metered: true,
  description: 'unknown: an ACP agent may report its tokens and cost in full, in part or not at all',
};

/** Those of every CLI that we know, since the line may start any of them, or an agent that reads their files. */
export const ACP_PROJECT_FILES = [
  ...new Set(Object.values(ADAPTERS).flatMap(({ projectFiles }) => projectFiles)),
];
