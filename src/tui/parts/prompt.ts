import { stripControlCodes } from '../../base/text.js';
import { indent, linesOf } from '../../report/terminal/layout.js';
import { type Line, span } from '../../report/terminal/line.js';
import { wrap } from '../../report/terminal/width.js';
import type { Size } from '../terminal.js';
import type { Press } from '../use-keys.js';
import { clamp, stepOf } from './cursor.js';
import { hints } from './hints.js';

const MAX_CHARACTERS = 20_000;
/** The rule, the input and the keys, and a little of the screen above. */
const OTHER_ROWS = 8;
const MAX_INPUT_ROWS = 3;

/** A question at the foot of the screen. It takes every key until it is done. */
export interface Prompt {
  press(press: Press): 'open' | 'done';
  draw(size: Size): Line[];
}

export interface Choice {
  key: string;
  label: string;
  choose(): void;
  /** Another key that chooses it. */
  alias?: string;
}

export function choicePrompt(text: string, choices: Choice[]): Prompt {
  const question = new Question(text);
  return {
    press({ name }) {
      question.scroll(name);
      const choice = choices.find(({ key, alias }) => key === name || alias === name);
      choice?.choose();
      return choice || ['escape', 'n', 'ctrl-c'].includes(name) ? 'done' : 'open';
    },
    draw: (size) => [...question.draw(size), hints([...choices, { key: 'esc', label: 'cancel' }])],
  };
}

export function textPrompt(asked: string, submit: (text: string) => void): Prompt {
  const question = new Question(asked);
  let typed: string[] = [];
  let at = 0;
  const replace = (from: number, text: string): void => {
    const added = [...text].slice(0, MAX_CHARACTERS - typed.length);
    typed = [...typed.slice(0, from), ...added, ...typed.slice(at)];
    at = from + added.length;
  };
  const before = (): string => typed.slice(0, at).join('');
  return {
    press({ name, text }) {
      question.scroll(name);
      if (name === 'enter') submit(typed.join('').trim());
      else if (name === 'backspace') replace(Math.max(0, at - 1), '');
      else if (name === 'ctrl-w') replace([...before().trimEnd()].lastIndexOf(' ') + 1, '');
      else if (name === 'ctrl-u') replace(0, '');
      else if (name === 'left') at = Math.max(0, at - 1);
      else if (name === 'right') at = Math.min(typed.length, at + 1);
      else if (name === 'home' || name === 'ctrl-a') at = 0;
      else if (name === 'end' || name === 'ctrl-e') at = typed.length;
      else replace(at, stripControlCodes(text));
      return ['enter', 'escape', 'ctrl-c'].includes(name) ? 'done' : 'open';
    },
    draw(size) {
      const rows = wrap(span(before()).text, Math.max(1, size.columns - 5)).slice(-MAX_INPUT_ROWS);
      const input = rows.map((row, index) => [span(index === 0 ? ' > ' : '   ', 'title'), span(row)]);
      input.at(-1)?.push(span(typed[at] ?? ' ', 'chosen'), span(typed.slice(at + 1).join('')));
      const keys = [
        { key: 'enter', label: 'ok' },
        { key: 'esc', label: 'cancel' },
      ];
      return [...question.draw(size), ...input, hints(keys)];
    },
  };
}

/** One that is longer than the screen scrolls. */
class Question {
  private top = 0;
  private pageRows = 1;

  constructor(private readonly text: string) {}

  scroll(key: string): void {
    if (['up', 'down', 'page-up', 'page-down'].includes(key)) this.top += stepOf(key, this.pageRows) ?? 0;
  }

  draw({ columns, rows }: Size): Line[] {
    const all = indent(linesOf(this.text, 'strong'), 1, columns - 1);
    this.pageRows = Math.max(1, rows - OTHER_ROWS);
    this.top = clamp(this.top, 0, all.length - this.pageRows);
    const place =
      all.length > this.pageRows ? `── ↑ ↓ for the rest: ${this.top + this.pageRows}/${all.length} ` : '';
    return [[span(place.padEnd(columns, '─'), 'accent')], ...all.slice(this.top, this.top + this.pageRows)];
  }
}
