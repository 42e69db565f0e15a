import { barPrompt, criticPrompt } from './critic.js';
import { resolverPrompt } from './resolver.js';
import { goalPrompt, reviewerPrompt } from './reviewer.js';
import { coursePrompt, schedulerPrompt, specsPrompt } from './scheduler.js';
import { workerTemplate } from './worker.js';

/** Throws a UserError for a broken template, so that a run can refuse to start. */
export function checkPrompts(overrides: string): void {
  for (const prompt of [
    workerTemplate,
    resolverPrompt,
    schedulerPrompt,
    coursePrompt,
    specsPrompt,
    reviewerPrompt,
    goalPrompt,
    criticPrompt,
    barPrompt,
  ])
    prompt.check(overrides);
}
