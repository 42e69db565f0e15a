import { escapeRegExp } from '../../base/text.js';
import type { Launcher } from '../../process/types.js';

const MASK = '[secret]';
/** A line of a key that spans lines, which tools print with a number or a margin before each. */
const KEY_LINE = /^[\w+/=]{20,}$/gm;

/** Replaces known secret values in text, in data and in streams. */
export class Redactor {
  private readonly pattern: RegExp | undefined;
  /** These two see each byte as one character, since a chunk may end inside a character. */
  private readonly byteForms: string[];
  private readonly bytePattern: RegExp | undefined;

  constructor(secrets: string[]) {
    const forms = [...new Set(secrets.flatMap(formsOf))].sort((a, b) => b.length - a.length);
    this.byteForms = forms.map((form) => Buffer.from(form).toString('latin1'));
    this.pattern = anyOf(forms);
    this.bytePattern = anyOf(this.byteForms);
  }

  /** The same plain data, with every string in it redacted. */
  data<Value>(value: Value): Value {
    const { pattern } = this;
    if (!pattern || JSON.stringify(value).search(pattern) < 0) return value;
    return JSON.parse(JSON.stringify(value), (_, part) =>
      typeof part === 'string' ? part.replace(pattern, MASK) : part,
    );
  }

  /** Passes chunks on at once, all but an end that may be the start of a secret. */
  stream(emit: (chunk: Buffer) => void): { write(chunk: Buffer): void; end(): void } {
    const pattern = this.bytePattern;
    if (!pattern) return { write: emit, end: () => {} };
    let held = '';
    const release = (length: number): void => {
      const ready = held.slice(0, length);
      held = held.slice(length);
      if (ready !== '') emit(Buffer.from(ready.replace(pattern, MASK), 'latin1'));
    };
    return {
      write: (chunk) => {
        held += chunk.toString('latin1');
        release(this.settledLength(held, pattern));
      },
      end: () => release(held.length),
    };
  }

  /** How much of `text` reads the same whatever follows it. */
  private settledLength(text: string, pattern: RegExp): number {
    const length = Math.min(...this.byteForms.map((form) => startOfUnfinished(form, text)));
    if (length === text.length) return length;
    for (const { index, 0: whole } of text.matchAll(pattern))
      if (index < length && index + whole.length > length) return index;
    return length;
  }
}

/** Redacts each job's output at its source, before anything can cut a secret in two or quote it. */
export function redacting(launcher: Launcher, redactor: Redactor): Launcher {
  return {
    ...launcher,
    slots: () => redactor.data(launcher.slots()),
    async run(job) {
      const streams = {
        stdout: redactor.stream((chunk) => job.onOutput(chunk, 'stdout')),
        stderr: redactor.stream((chunk) => job.onOutput(chunk, 'stderr')),
      };
      const exit = await launcher.run({ ...job, onOutput: (chunk, name) => streams[name].write(chunk) });
      streams.stdout.end();
      streams.stderr.end();
      return exit;
    },
  };
}

/** As it is, inside JSON, inside JSON that is itself quoted in JSON, and in a URL. */
function formsOf(secret: string): string[] {
  const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, quoted(secret), quoted(quoted(secret)), inUrl, ...(secret.match(KEY_LINE) ?? [])];
}

function anyOf(texts: string[]): RegExp | undefined {
  const escaped = texts.map(escapeRegExp);
  return texts.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
}

/** Where `text` ends in the first part of `form`, or else its length. */
function startOfUnfinished(form: string, text: string): number {
  const first = form.charAt(0);
  let start = text.indexOf(first, text.length - form.length + 1);
  while (start >= 0 && !form.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start < 0 ? text.length : start;
}
