import type { Failure } from '../attempts/outcome.js';
import type { Hunk, HunkChoice, Side } from './hunks.js';

export type ConflictKind = 'content' | 'add/add' | 'binary' | 'delete/modify' | 'rename' | 'lock file';

export interface ShownHunk extends Pick<Hunk, 'ours' | 'base' | 'theirs' | 'line'> {
  /** The lines around it. Here, and in `line`, the file's other open hunks count as our side of them. */
  before: string[];
  after: string[];
}

/** One decision: a file, or all the paths of a rename. */
export interface ConflictedFile {
  path: string;
  /** For a rename, with where each side moved it. */
  label: string;
  kind: ConflictKind;
  isResolved: boolean;
  /** What is left to settle hunk by hunk. Empty where only a whole side can be taken. */
  hunks: ShownHunk[];
}

/** What one side did to a file as a whole. */
export interface FileSide {
  /** Such as "deleted it". */
  did: string;
  /** Its change as a diff, or else the file's text. */
  content: string;
  isDiff: boolean;
}

/** A conflict, open for the user to settle. Ours is the green line, and theirs the item or the user's commits. */
export interface ConflictSession {
  /** The item's id, or the target's name. */
  subject: string;
  /** The same, short enough for a heading. */
  name: string;
  title: string;
  /** For a conflict with the target there is no item to redo, skip or hand to the resolver. */
  isItem: boolean;
  hasResolver: boolean;
  /** What has happened to the user's earlier choices. */
  notice?: string;
  /** Why the last resolution did not land. */
  failure?: Failure;
  files(): Promise<ConflictedFile[]>;
  /** The items or commits that wrote our side of the file, or of one of its hunks. */
  oursBy(path: string, hunk?: number): Promise<string>;
  sides(path: string): Promise<Record<Side, FileSide>>;
  /** What would land, as a diff against the green line: of one decision's files, or of all. */
  preview(path?: string): Promise<string>;
  takeHunk(path: string, index: number, choice: HunkChoice): Promise<void>;
  takeFile(path: string, choice: HunkChoice): Promise<void>;
  /** Takes back the last choice that no edit by hand has followed. Returns its file, or undefined if there is none. */
  undo(): Promise<string | undefined>;
  /** Puts the file back in conflict. Returns the ref that keeps what it held. */
  startOver(path: string): Promise<string>;
  /** These three give the terminal to another program until it exits. */
  edit(path: string): Promise<void>;
  mergetool(path: string): Promise<void>;
  shell(): Promise<void>;
  /** These four end the resolution, and return what to tell the user. */
  submit(): Promise<string>;
  askResolver(hint: string): Promise<string>;
  redo(): Promise<string>;
  skip(): Promise<string>;
}
