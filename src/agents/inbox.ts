// The user's notes for a running agent. The supervisor appends them to a file, and a hook inside the CLI hands them to
// the model with the next tool result. Hooks load this, so it loads no library.
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';

/** The supervisor's end. */
export class Inbox {
  constructor(readonly path: string) {
    for (const file of [path, markOf(path)]) rmSync(file, { force: true });
    writeFileSync(path, '', { mode: 0o600 });
  }

  /** Returns a function that says whether a hook has taken this note. */
  add(text: string): () => boolean {
    appendFileSync(this.path, `${text.replace(/\s*[\r\n]\s*/g, ' ').trim()}\n`);
    const end = statSync(this.path).size;
    return () => takenBytes(this.path) >= end;
  }
}

/** The hook's end: the notes that the model has not had yet, in words for it. */
export function takeNotes(path: string | undefined): string | undefined {
  if (!path) return undefined;
  const bytes = readFileSync(path);
  const [start, end] = [takenBytes(path), bytes.lastIndexOf('\n') + 1];
  if (end <= start) return undefined;
  writeFileSync(markOf(path), String(end));
  return `supervise: the project's owner sends you this while you work. It is part of your item.\n${bytes.subarray(start, end)}`.trim();
}

function takenBytes(path: string): number {
  try {
    return Number(readFileSync(markOf(path), 'utf8'));
  } catch {
    return 0;
  }
}

function markOf(path: string): string {
  return `${path}.taken`;
}
