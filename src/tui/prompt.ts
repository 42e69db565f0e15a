import { stripControlCodes } from '../base/text.js';
import { gap, type Line, span } from '../report/terminal/line.js';
import { wrap } from '../report/terminal/width.js';
import { hints } from './footer.js';
import type { Press } from './use-keys.js';

const MAX_CHARACTERS = 20_000;
const MAX_QUESTION_ROWS = 5;
const MAX_INPUT_ROWS = 3;

/** A question at the foot of the screen. It takes every key until it is done. */
export interface Prompt {
  press(press: Press): 'open' | 'done';
  draw(columns: number): Line[];
}

export interface Choice {
  key: string;
  label: string;
  choose(): void;
}

export function choicePrompt(question: string, choices: Choice[]): Prompt {
  return {
    press({ name }) {
      const choice = choices.find(({ key }) => key === name);
      choice?.choose();
      return choice || ['escape', 'n', 'ctrl-c'].includes(name) ? 'done' : 'open';
    },
    draw: (columns) => [
      ...questionLines(question, columns),
      hints([...choices, { key: 'esc', label: 'cancel' }]),
    ],
  };
}

export function textPrompt(question: string, submit: (text: string) => void): Prompt {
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
    draw(columns) {
      const rows = wrap(span(before()).text, columns - 5).slice(-MAX_INPUT_ROWS);
      const input = rows.map((row, index) => [span(index === 0 ? ' > ' : '   ', 'title'), span(row)]);
      input.at(-1)?.push(span(typed[at] ?? ' ', 'chosen'), span(typed.slice(at + 1).join('')));
      const keys = [
        { key: 'enter', label: 'ok' },
        { key: 'esc', label: 'cancel' },
      ];
      return [...questionLines(question, columns), ...input, hints(keys)];
    },
  };
}

function questionLines(question: string, columns: number): Line[] {
  const rows = wrap(span(question).text, columns - 2).slice(0, MAX_QUESTION_ROWS);
  return [[span('─'.repeat(columns), 'accent')], ...rows.map((row) => [gap(1), span(row, 'strong')])];
}
