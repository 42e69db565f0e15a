import type { Item } from '../../core/plan/item.js';
import { definePrompt, EXAMPLE_ITEM } from './define.js';

export interface WorkerFacts {
  item: Item;
  attempt: number;
  /** Where the specs are. */
  specs?: string;
  /** The text of AGENTS.md. */
  instructions?: string;
  signs: readonly string[];
  gates: { name: string; run: string }[];
  /** Those that run for this worktree, with the names of the variables that lead to them. */
  services: { name: string; run: string; variables: string }[];
  /** Tests that may go on failing. */
  knownFailures: readonly string[];
  /** Examples of how the project words its commits. */
  subjects: readonly string[];
  /** The paths of the plan and the settings, whose changes never land. */
  guarded: readonly string[];
  /** Open items that it may declare itself blocked on. */
  otherItems: readonly { id: string; title: string }[];
  /** Failed attempts. `commit` holds that attempt's saved work. */
  history: readonly { attempt: number; reason: string; evidence?: string; commit?: string }[];
  /** An earlier attempt's work is already in the worktree. */
  carried: boolean;
  replies: readonly { question: string; answer: string }[];
  /** Absolute folders, such as the main checkout. An agent that reads their names goes and works there. */
  hiddenPaths: string[];
}

export const workerTemplate = definePrompt<Omit<WorkerFacts, 'hiddenPaths'>>('worker.md', {
  item: EXAMPLE_ITEM,
  attempt: 1,
  specs: '',
  instructions: '',
  signs: [''],
  gates: [{ name: '', run: '' }],
  services: [{ name: '', run: '', variables: '' }],
  knownFailures: [''],
  subjects: [''],
  guarded: [''],
  otherItems: [{ id: '', title: '' }],
  history: [{ attempt: 1, reason: '', evidence: '', commit: '' }],
  carried: false,
  replies: [{ question: '', answer: '' }],
});

/** `overrides` is the folder in which a project may keep its own `worker.md`. */
export function workerPrompt({ hiddenPaths, ...view }: WorkerFacts, overrides: string): string {
  return workerTemplate.render(view, overrides, hiddenPaths);
}
