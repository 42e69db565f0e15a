import { escapeRegExp } from '../../base/text.js';
import type { Gate } from '../../config/gates.js';
import { type Event, eventSchema } from '../../core/events.js';
import { mapFreeText } from '../../core/strings.js';
import type { Launcher } from '../../process/types.js';

export const MASK = '[secret]';
/** A line of a key that spans lines, which tools print with a number or a margin before each. */
const KEY_LINE = /^[\w+/=]{20,}$/gm;
const EVENT_SCHEMAS = new Map(eventSchema.options.map((schema) => [schema.shape.type.value, schema]));

/** What to look for, and which of it to leave as it is. */
interface Matcher {
  texts: string[];
  pattern: RegExp;
  spared: Set<string>;
}

/** Replaces known secret values in text, in data and in streams. */
export class Redactor {
  private readonly forms: string[];
  private readonly sparedIds = new Set<string>();
  private inText: Matcher | undefined;
  /** Sees each byte as one character, since a chunk may end inside a character. */
  private inBytes: Matcher | undefined;

  constructor(secrets: string[]) {
    this.forms = [...new Set(secrets.flatMap(formsOf))];
    this.compile();
  }

  /** Leaves these ids whole from now on, even in free text: agents name items by them, and git holds them anyway. */
  spare(ids: Iterable<string>): void {
    const before = this.sparedIds.size;
    for (const id of ids) if (this.forms.some((form) => id.includes(form))) this.sparedIds.add(id);
    if (this.sparedIds.size > before) this.compile();
  }

  /** The same event, with only its free text redacted. */
  event<Given extends Event>(event: Given): Given {
    const { inText } = this;
    const schema = EVENT_SCHEMAS.get(event.type) ?? eventSchema;
    return inText && holdsMatch(event, inText)
      ? mapFreeText(schema, event, (text) => masked(text, inText))
      : event;
  }

  /** The same plain data, with every string in it redacted. */
  data<Value>(value: Value): Value {
    const { inText } = this;
    if (!inText || !holdsMatch(value, inText)) return value;
    return JSON.parse(JSON.stringify(value), (_, part) =>
      typeof part === 'string' ? masked(part, inText) : part,
    );
  }

  /** Passes chunks on at once, all but an end that may be the start of a secret. */
  stream(emit: (chunk: Buffer) => void): { write(chunk: Buffer): void; end(): void } {
    const matcher = this.inBytes;
    if (!matcher) return { write: emit, end: () => {} };
    let held = '';
    const release = (length: number): void => {
      const ready = held.slice(0, length);
      held = held.slice(length);
      if (ready !== '') emit(Buffer.from(masked(ready, matcher), 'latin1'));
    };
    return {
      write: (chunk) => {
        held += chunk.toString('latin1');
        release(settledLength(held, matcher));
      },
      end: () => release(held.length),
    };
  }

  private compile(): void {
    const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
    const ids = [...this.sparedIds];
    this.inText = matcherOf(this.forms, ids);
    this.inBytes = matcherOf(this.forms.map(asBytes), ids.map(asBytes));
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

/** A gate's name is an id, and by default its shell line. So a secret leaves it before anything refers to it. */
export function withRedactedNames(gates: Gate[], redactor: Redactor): Gate[] {
  return gates.map((gate) => ({
    ...gate,
    name: redactor.data(gate.name),
    ...(gate.needs && { needs: redactor.data(gate.needs) }),
  }));
}

/** As it is, inside JSON, inside JSON that is itself quoted in JSON, and in a URL. */
function formsOf(secret: string): string[] {
  const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, quoted(secret), quoted(quoted(secret)), inUrl, ...(secret.match(KEY_LINE) ?? [])];
}

function matcherOf(forms: string[], spared: string[]): Matcher | undefined {
  if (forms.length === 0) return undefined;
  const texts = [...forms, ...spared].sort((a, b) => b.length - a.length);
  return { texts, pattern: new RegExp(texts.map(escapeRegExp).join('|'), 'g'), spared: new Set(spared) };
}

function holdsMatch(value: unknown, { pattern }: Matcher): boolean {
  return JSON.stringify(value).search(pattern) >= 0;
}

function masked(text: string, { pattern, spared }: Matcher): string {
  return text.replace(pattern, (found) => (spared.has(found) ? found : MASK));
}

/** How much of `text` reads the same whatever follows it. */
function settledLength(text: string, { texts, pattern }: Matcher): number {
  const length = Math.min(...texts.map((form) => startOfUnfinished(form, text)));
  if (length === text.length) return length;
  for (const { index, 0: whole } of text.matchAll(pattern))
    if (index < length && index + whole.length > length) return index;
  return length;
}

/** Where `text` ends in the first part of `form`, or else its length. */
function startOfUnfinished(form: string, text: string): number {
  const first = form.charAt(0);
  let start = text.indexOf(first, text.length - form.length + 1);
  while (start >= 0 && !form.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start < 0 ? text.length : start;
}
