import { definePrompt, type Prompt } from './define.js';

/** Why the last answer could not be used, when an agent is asked again. */
interface Rejection {
  rejection?: string;
}

export interface SchedulerFacts extends Rejection {
  /** Exactly one of these four is true. */
  plan: boolean;
  order: boolean;
  split: boolean;
  drift: boolean;
  specs?: string;
  wish?: string;
  problem?: string;
  evidence?: string;
  /** The items in question, each as one line of JSON. */
  items: string[];
  others: { id: string; title: string; state: string }[];
  signs: string[];
  gates: { run: string }[];
}

export const schedulerPrompt: Prompt<SchedulerFacts> = definePrompt<SchedulerFacts>('scheduler.md', {
  plan: false,
  order: false,
  split: false,
  drift: false,
  specs: '',
  wish: '',
  problem: '',
  evidence: '',
  items: [''],
  others: [{ id: '', title: '', state: '' }],
  signs: [''],
  gates: [{ run: '' }],
  rejection: '',
});

export interface CourseFacts extends Rejection {
  specs?: string;
  landings: { id: string; title: string; commit: string; diff: string }[];
}

export const coursePrompt: Prompt<CourseFacts> = definePrompt<CourseFacts>('course.md', {
  specs: '',
  landings: [{ id: '', title: '', commit: '', diff: '' }],
  rejection: '',
});

export interface SpecsFacts extends Rejection {
  specs: string;
  wish?: string;
  existing: string[];
}

export const specsPrompt: Prompt<SpecsFacts> = definePrompt<SpecsFacts>('specs.md', {
  specs: '',
  wish: '',
  existing: [''],
  rejection: '',
});
