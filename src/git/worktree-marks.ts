import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeDurably } from '../base/durable.js';

const workSchema = z.object({ ref: z.string(), base: z.string() });

/** The last attempt that worked in a worktree: the ref that its work belongs on, and the commit that it began at. */
export type LastWork = Partial<z.infer<typeof workSchema>> & { isSaved: boolean };

/** What a worktree's own record says of its files, so that their fate never rests on the journal alone. */
export class WorktreeMarks {
  private readonly unsaved: string;
  private readonly saved: string;
  private readonly suspect: string;

  constructor(gitDir: string) {
    this.unsaved = join(gitDir, 'supervise-unsaved');
    this.saved = join(gitDir, 'supervise-saved');
    this.suspect = join(gitDir, 'supervise-suspect');
  }

  /** Undefined for a worktree of a version that kept no marks. */
  lastWork(): LastWork | undefined {
    const path = [this.unsaved, this.saved].find((mark) => existsSync(mark));
    if (path === undefined) return undefined;
    const isSaved = path === this.saved;
    try {
      return { ...workSchema.parse(JSON.parse(readFileSync(path, 'utf8'))), isSaved };
    } catch {
      return { isSaved };
    }
  }

  /** Call before anything that must not be lost is written in the worktree. */
  noteUnsaved(work: z.infer<typeof workSchema>): Promise<void> {
    return writeDurably(this.unsaved, JSON.stringify(work));
  }

  noteSaved(): void {
    if (existsSync(this.unsaved)) renameSync(this.unsaved, this.saved);
    else writeFileSync(this.saved, '', { flag: 'a' });
  }

  /** The ref that its work was saved on has been damaged. */
  noteSaveLost(): void {
    if (!existsSync(this.unsaved)) renameSync(this.saved, this.unsaved);
  }

  /** The power may have been cut since its files were written, so their sizes and times prove nothing. */
  get isSuspect(): boolean {
    return existsSync(this.suspect);
  }

  set isSuspect(isSuspect: boolean) {
    if (isSuspect) writeFileSync(this.suspect, '');
    else rmSync(this.suspect, { force: true });
  }
}
