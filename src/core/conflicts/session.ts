import type { Hunk, HunkChoice, Side } from './hunks.js';

export type ConflictKind = 'content' | 'add/add' | 'binary' | 'delete/modify' | 'rename' | 'lock file';

export interface ShownHunk extends Pick<Hunk, 'ours' | 'base' | 'theirs' | 'line'> {
  /** The items or commits that wrote our side of it. */
  oursBy: string;
}

export interface ConflictedFile {
  path: string;
  kind: ConflictKind;
  isResolved: boolean;
  /** What is left to settle hunk by hunk. Empty where only a whole side can be taken. */
  hunks: ShownHunk[];
  /** What each side did to the file as a whole: "deleted it". */
  did: Record<Side, string>;
  oursBy: string;
}

/** A conflict, open for the user to settle. Ours is the green line, and theirs the item or the user's commits. */
export interface ConflictSession {
  /** The item's id, or the target's name. */
  subject: string;
  title: string;
  /** For a conflict with the target there is no item to redo, skip or hand to the resolver. */
  isItem: boolean;
  hasResolver: boolean;
  files(): Promise<ConflictedFile[]>;
  takeHunk(path: string, index: number, choice: HunkChoice): Promise<void>;
  takeFile(path: string, choice: HunkChoice): Promise<void>;
  startOver(): Promise<void>;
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
