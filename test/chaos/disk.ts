import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../support/project.js';
import type { Random } from './random.js';

let library: Buffer | undefined;

/**
 * A disk as ext4 or XFS leave it after a power cut: every name is there, and of each file's data only what was synced
 * is certain. What was synced comes from watch-disk.c, and not from what the product means to sync.
 */
export class Disk {
  /** For every process of the run. */
  readonly env: Record<string, string>;
  /** As the lines in CHAOS_SYNCS: inode, size and hash. */
  private writtenBack: string[] = [];

  constructor(private readonly project: Project) {
    const path = join(project.marks, 'watch-disk.so');
    if (library) writeFileSync(path, library);
    else
      execFileSync('gcc', [
        '-shared',
        '-fPIC',
        '-o',
        path,
        join(import.meta.dirname, 'watch-disk.c'),
        '-ldl',
      ]);
    library = readFileSync(path);
    this.env = { LD_PRELOAD: path, CHAOS_SYNCS: join(project.marks, 'syncs') };
  }

  /** The kernel has written out all that is there now. */
  writeBack() {
    this.writtenBack = this.files().map(
      ({ stats, bytes }) => `${stats.ino} ${bytes.length} ${hashOf(bytes)}`,
    );
  }

  /** Cuts off or zeroes what is not on disk, and leaves sizes and times as they were where it can. */
  loseUnsynced(random: Random) {
    const durable = new Map<number, [size: number, hash: number][]>();
    for (const line of [...this.writtenBack, ...(this.project.readMark('syncs') ?? '').split('\n')]) {
      const [inode, size, hash] = line.split(' ').map(Number);
      durable.set(inode, [...(durable.get(inode) ?? []), [size, hash]]);
    }
    const sparedInFour = random(3);
    for (const { path, stats, bytes } of this.files()) {
      const versions = (durable.get(stats.ino) ?? []).sort(([a], [b]) => b - a);
      const [size = 0] =
        versions.find(([size, hash]) => size <= bytes.length && hashOf(bytes.subarray(0, size)) === hash) ??
        [];
      if (size === bytes.length || random(4) < sparedInFour) continue;
      chmodSync(path, 0o600);
      writeFileSync(path, random(2) ? bytes.subarray(0, size) : bytes.fill(0, size));
      chmodSync(path, stats.mode);
      utimesSync(path, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
  }

  private files() {
    const found: { path: string; stats: Stats; bytes: Buffer }[] = [];
    const visit = (path: string) => {
      try {
        const stats = lstatSync(path);
        if (stats.isDirectory()) for (const name of readdirSync(path)) visit(join(path, name));
        else if (stats.isFile()) found.push({ path, stats, bytes: readFileSync(path) });
      } catch (error) {
        // What the last supervisor left running is still at work.
        if (error.code !== 'ENOENT') throw error;
      }
    };
    for (const top of [this.project.root, this.project.env.HOME]) visit(top);
    return found;
  }
}

function hashOf(bytes: Buffer) {
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261) >>> 0;
}
