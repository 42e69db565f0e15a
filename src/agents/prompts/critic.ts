import { definePrompt, type Prompt } from './define.js';

/** To keep the critic blind, no fact may reveal which side is ours, or come from the builder. */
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
