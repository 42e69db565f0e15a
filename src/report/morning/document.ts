/**
 * What a report says, apart from how it looks. No string in it is markup: each renderer escapes them all,
 * so a section never has to know which text came from outside.
 */
export interface Report {
  title: string;
  lead: Block[];
  sections: Section[];
}

export interface Section {
  title: string;
  blocks: Block[];
}

export type Block =
  | { kind: 'verdict'; tone: Tone; label: string; text: string }
  | { kind: 'figures'; figures: { label: string; value: string }[] }
  | { kind: 'paragraph'; text: Text }
  | { kind: 'note'; text: Text }
  | { kind: 'commands'; lines: string[] }
  | { kind: 'output'; title: string; text: string }
  | { kind: 'cards'; cards: Section[] }
  | Table
  | Timeline;

export type Tone = 'good' | 'bad' | 'busy' | 'idle';

/** A share is from 0 to 1. `isRedundant`: an id that only repeats the title beside it. */
export type Inline = string | { code: string; isRedundant?: boolean } | { share: number };

/** One line. */
export type Text = Inline | Inline[];

export interface Table {
  kind: 'table';
  columns: Column[];
  rows: Text[][];
}

export interface Column {
  title: string;
  isFigure?: boolean;
}

/** Places on it are shares of its width. */
export interface Timeline {
  kind: 'timeline';
  lanes: { label: string; bars: Bar[] }[];
  /** Evenly spaced, from edge to edge. */
  ticks: string[];
  breaks: number[];
  legend: Record<Tone, string>;
}

export interface Bar {
  from: number;
  to: number;
  tone: Tone;
  label: string;
  detail: string;
}

export function inlinesOf(text: Text): Inline[] {
  return Array.isArray(text) ? text : [text];
}

/** A section that is one table, or nothing if the table is empty. */
export function tableSection(title: string, columns: Column[], rows: Text[][]): Section | undefined {
  return rows.length > 0 ? { title, blocks: [{ kind: 'table', columns, rows }] } : undefined;
}
