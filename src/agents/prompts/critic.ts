import { definePrompt, type Prompt } from './define.js';

/** Nothing here may differ with the side that ours is on, or come from the builder. */
export interface CriticFacts {
  questions: { number: number; text: string }[];
  rejection?: string;
}

export const criticPrompt: Prompt<CriticFacts> = definePrompt<CriticFacts>('critic.md', {
  questions: [{ number: 1, text: '' }],
  rejection: '',
});

export interface BarFacts {
  shows: string;
  rejection?: string;
}

export const barPrompt: Prompt<BarFacts> = definePrompt<BarFacts>('bar.md', { shows: '', rejection: '' });
