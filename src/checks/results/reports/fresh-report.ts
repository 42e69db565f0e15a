import { statSync } from 'node:fs';
import { readSmallFile } from '../command/project-files.js';
import { type JunitReport, parseJunit } from './junit.js';

const MAX_REPORT_BYTES = 64 * 1024 * 1024;

/** The report at `path`, unless an earlier run left it. */
export function freshReport(path: string, startedAt: number): JunitReport | 'stale' | 'unreadable' {
  const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.NEGATIVE_INFINITY;
  if (writtenAt < startedAt) return 'stale';
  return parseJunit(readSmallFile(path, MAX_REPORT_BYTES) ?? '') ?? 'unreadable';
}
