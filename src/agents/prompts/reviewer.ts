import type { Item } from '../../core/plan/item.js';
import { definePrompt, EXAMPLE_ITEM, type Prompt } from './define.js';

/** Nothing that the builder said of its own work is among these. */
export interface ReviewFacts {
  item: Item;
  specs?: string;
  replies: readonly { question: string; answer: string }[];
  diff: string;
  /** Where the whole diff is in the worktree, if `diff` leaves some out. */
  diffFile?: string;
  checks: string[];
  doubts: string[];
  rejection?: string;
}

export const reviewerPrompt: Prompt<ReviewFacts> = definePrompt<ReviewFacts>('reviewer.md', {
  item: EXAMPLE_ITEM,
  specs: '',
  replies: [{ question: '', answer: '' }],
  diff: '',
  diffFile: '',
  checks: [''],
  doubts: [''],
  rejection: '',
});

export interface GoalFacts {
  goal: string;
  specs?: string;
  rejection?: string;
}

export const goalPrompt: Prompt<GoalFacts> = definePrompt<GoalFacts>('goal.md', {
  goal: '',
  specs: '',
  rejection: '',
});
