import { indent, linesOf } from '../../report/terminal/layout.js';
import { type Line, span, type Tone } from '../../report/terminal/line.js';
import type { Size } from '../terminal.js';
import type { Press } from '../use-keys.js';
import type { Prompt } from './prompt.js';

const MESSAGE_MS = 8000;

/** What a screen asks or tells the user at its foot. */
export class Dialogue {
  private prompt: Prompt | undefined;
  private message: { text: string; tone: Tone; until: number } | undefined;

  ask(prompt: Prompt): void {
    this.prompt = prompt;
  }

  say(text: string, tone: Tone): void {
    this.message = { text, tone, until: performance.now() + MESSAGE_MS };
  }

  /** Any key ends a message. Returns whether an open prompt took the key. */
  press(press: Press): boolean {
    const { prompt } = this;
    this.message = undefined;
    // A choice may open the next prompt.
    if (prompt?.press(press) === 'done' && this.prompt === prompt) this.prompt = undefined;
    return prompt !== undefined;
  }

  /** The screen's last rows: a prompt instead of `footer`, or a message above it. */
  cover(size: Size, footer: Line[]): Line[] {
    if (this.prompt) return this.prompt.draw(size);
    const { text = '', tone, until = 0 } = this.message ?? {};
    if (text === '' || performance.now() > until) return footer;
    const rows = indent(linesOf(text, tone), 1, size.columns - 1).slice(0, Math.floor(size.rows / 2));
    return [[span('─'.repeat(size.columns), tone)], ...rows, ...footer];
  }
}
