import {
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../base/user-error.js';
import { identify } from '../../process/identity.js';

const holderSchema = z.object({
  pid: z.number(),
  /** Tells this process from a later one with the same pid. */
  identity: z.string(),
  since: z.number(),
  cwd: z.string(),
  socket: z.string().optional(),
  /** Tells the folder that was locked from a copy of it. */
  folder: z.string().optional(),
});

export type Holder = z.infer<typeof holderSchema>;

export interface Lock {
  /** Tells other terminals where to reach this supervisor. */
  advertise(socket: string): void;
  release(): void;
}

export class LockHeldError extends UserError {
  constructor(readonly holder: Holder) {
    super(
      `supervisor ${holder.pid} has held this repository since ${new Date(holder.since).toLocaleString()}, started in ${holder.cwd}`,
      'Watch it with `supervise status`, or end it with `supervise stop`.',
    );
  }
}

/**
 * One supervisor per repository. Deleting a dead holder's file would race with another taker, so the files are
 * numbered instead: the highest is the lock, and taking it over means being the first to link the next.
 */
export function acquireLock(store: string): Lock {
  mkdirSync(store, { recursive: true });
  const us: Holder = {
    pid: process.pid,
    identity: identify(process.pid) ?? '',
    since: Date.now(),
    cwd: process.cwd(),
    folder: folderId(store),
  };
  const draft = join(store, `draft-${process.pid}`);
  try {
    writeFileSync(draft, JSON.stringify(us));
    const path = claimNext(store, draft);
    const replace = (content: string): void => {
      writeFileSync(draft, content);
      renameSync(draft, path);
    };
    return {
      advertise: (socket) => replace(JSON.stringify({ ...us, socket })),
      release: () => writeFileSync(path, ''),
    };
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The living process that holds the repository, if one does. */
export function lockHolder(store: string): Holder | undefined {
  return holderOf(store, Math.max(0, ...generations(store)));
}

function claimNext(store: string, draft: string): string {
  for (;;) {
    const older = generations(store);
    const newest = Math.max(0, ...older);
    const holder = holderOf(store, newest);
    if (holder) throw new LockHeldError(holder);
    try {
      linkSync(draft, lockPath(store, newest + 1));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      throw error;
    }
    // If a newer lock exists, we took a number that had already been used and removed. Try again.
    if (Math.max(...generations(store)) > newest + 1) continue;
    for (const generation of older) removeGeneration(store, generation);
    return lockPath(store, newest + 1);
  }
}

function removeGeneration(store: string, generation: number): void {
  const socket = readHolder(store, generation)?.socket;
  if (socket !== undefined) removeSocket(socket);
  rmSync(lockPath(store, generation), { force: true });
}

/** Tidies up after a killed supervisor. The path comes from a file, so nothing but a socket is removed. */
function removeSocket(path: string): void {
  try {
    if (!lstatSync(path).isSocket()) return;
    rmSync(path);
    rmdirSync(dirname(path));
  } catch {
    // A reboot has removed the socket already, or it belongs to another user.
  }
}

function holderOf(store: string, generation: number): Holder | undefined {
  const holder = readHolder(store, generation);
  return holder && identify(holder.pid) === holder.identity ? holder : undefined;
}

function readHolder(store: string, generation: number): Holder | undefined {
  try {
    const holder = holderSchema.parse(JSON.parse(readFileSync(lockPath(store, generation), 'utf8')));
    return (holder.folder ?? folderId(store)) === folderId(store) ? holder : undefined;
  } catch {
    return undefined;
  }
}

/** It stays the same when the folder is moved. */
function folderId(store: string): string {
  const { dev, ino } = statSync(store, { bigint: true });
  return `${dev}:${ino}`;
}

function generations(store: string): number[] {
  try {
    return readdirSync(store).flatMap((name) => (/^\d+\.lock$/.test(name) ? Number.parseInt(name, 10) : []));
  } catch {
    return [];
  }
}

function lockPath(store: string, generation: number): string {
  return join(store, `${generation}.lock`);
}
