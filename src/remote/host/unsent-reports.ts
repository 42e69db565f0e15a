import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { editInPlace } from '../../engine/storage/files.js';
import { type JobRef, jobRefSchema, progressSchema } from '../protocol.js';

/** `ticket` is the name under which the job's reference is stored on disk. */
const unsentReportSchema = z.object({ ticket: jobRefSchema, progress: progressSchema });
export type UnsentReport = z.infer<typeof unsentReportSchema>;

/** One file for each attempt whose report has not reached the remote, so that a killed host hands it in later. */
export class UnsentReports {
  constructor(private readonly folder: string) {}

  write(unsent: UnsentReport): void {
    editInPlace(this.pathOf(unsent.ticket), () => Buffer.from(JSON.stringify(unsent)));
  }

  remove(jobRef: JobRef): void {
    rmSync(this.pathOf(jobRef), { force: true });
  }

  all(): UnsentReport[] {
    const names = existsSync(this.folder)
      ? readdirSync(this.folder).filter((name) => name.endsWith('.json'))
      : [];
    return names.flatMap((name) => {
      try {
        return unsentReportSchema.parse(JSON.parse(readFileSync(join(this.folder, name), 'utf8')));
      } catch {
        return [];
      }
    });
  }

  private pathOf({ run, job }: JobRef): string {
    return join(this.folder, `${run}-${job}.json`);
  }
}
