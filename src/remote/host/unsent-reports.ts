import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { editInPlace } from '../../engine/storage/files.js';
import { type JobRef, jobRefSchema, progressSchema } from '../protocol.js';

const noteSchema = z.object({ ticket: jobRefSchema, progress: progressSchema });
export type Note = z.infer<typeof noteSchema>;

/** One file for each attempt whose report has not reached the remote, so that a killed host hands it in later. */
export class Notes {
  constructor(private readonly folder: string) {}

  write(note: Note): void {
    editInPlace(this.pathOf(note.ticket), () => Buffer.from(JSON.stringify(note)));
  }

  remove(ticket: JobRef): void {
    rmSync(this.pathOf(ticket), { force: true });
  }

  all(): Note[] {
    const names = existsSync(this.folder)
      ? readdirSync(this.folder).filter((name) => name.endsWith('.json'))
      : [];
    return names.flatMap((name) => {
      try {
        return noteSchema.parse(JSON.parse(readFileSync(join(this.folder, name), 'utf8')));
      } catch {
        return [];
      }
    });
  }

  private pathOf({ run, job }: JobRef): string {
    return join(this.folder, `${run}-${job}.json`);
  }
}
