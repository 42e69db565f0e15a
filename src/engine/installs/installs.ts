import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { removeTree } from '../../base/remove-tree.js';
import { oneLine } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import type { AgentContext } from '../agents/context.js';
import { isDiskFull } from '../storage/disk.js';
import { type Checkout, whyStale } from '../worktrees/setup.js';
import { changedInput } from '../worktrees/setup-inputs.js';
import { Install } from './install.js';
import { type FinishedSetup, listInstall } from './list-install.js';

/** Enough for the green tip, the commit before a change of dependencies, and one attempt's own change. */
const KEPT_INSTALLS = 3;

/** Either an install to copy, or the turn to run the set-up. Call `release` when done with either. */
export interface InstallClaim {
  install?: Install;
  release(): void;
}

interface Running {
  commit: string;
  ended: Promise<void>;
}

/** Lets the set-up run once for each state of its inputs, however many worktrees need it at the same time. */
export class Installs {
  /** Newest first. */
  private saved: Install[] | undefined;
  private readonly running = new Set<Running>();
  private readonly copying = new Set<{ install: Install }>();
  private readonly inTurn = pLimit(1);
  private isOff = false;

  constructor(private readonly context: AgentContext) {}

  get isOn(): boolean {
    return !this.isOff && this.context.settings.setupShare.length > 0;
  }

  /** Waits for a set-up that is under way with the same manifests, but for only one: each may read something else. */
  async claim(checkout: Checkout, signal: AbortSignal): Promise<InstallClaim> {
    const first = await this.inTurn(
      async () =>
        (await this.claimSaved(checkout)) ?? (await this.findRunning(checkout)) ?? this.claimTurn(checkout),
    );
    if ('release' in first) return first;
    const waited = new AbortController();
    if (!signal.aborted) await Promise.race([first.ended, once(signal, 'abort', { signal: waited.signal })]);
    waited.abort();
    return this.inTurn(async () => (await this.claimSaved(checkout)) ?? this.claimTurn(checkout));
  }

  /** Keeps a copy of what a set-up has just made. It replaces any that served the same checkout. */
  async save(checkout: Checkout, setup: FinishedSetup): Promise<void> {
    if (!this.isOn) return;
    const { settings, paths } = this.context;
    try {
      await this.inTurn(async () => this.discard(await this.find(checkout)));
      const files = await listInstall(settings, setup);
      if (!files.ok)
        return this.turnOff(
          `it made ${files.error}, which names its worktree or its ports, and is not under setup.share`,
        );
      const install = await Install.save(paths.installs, setup, files.value);
      await this.inTurn(async () => {
        this.saved = [install, ...(await this.list())];
        for (const old of this.saved.slice(KEPT_INSTALLS)) await this.discard(old);
      });
    } catch (error) {
      if (isDiskFull(error) || !(error instanceof Error && 'syscall' in error)) throw error;
      this.turnOff(`what it made cannot be copied: ${messageOf(error)}`);
    }
  }

  private async claimSaved(checkout: Checkout): Promise<InstallClaim | undefined> {
    const install = this.isOn ? await this.find(checkout) : undefined;
    if (!install || !(await install.isIntact())) {
      await this.discard(install);
      return undefined;
    }
    const use = { install };
    this.copying.add(use);
    return { install, release: () => this.copying.delete(use) };
  }

  private async findRunning({ worktree, commit }: Checkout): Promise<Running | undefined> {
    const reads = { files: [], folders: [] };
    for (const other of this.isOn ? [...this.running] : [])
      if (!(await changedInput(worktree, this.context.settings, { commit: other.commit, reads }, commit)))
        return other;
    return undefined;
  }

  private claimTurn({ commit }: Checkout): InstallClaim {
    let end = (): void => {};
    const own = {
      commit,
      ended: new Promise<void>((resolve) => {
        end = resolve;
      }),
    };
    this.running.add(own);
    return {
      release: () => {
        this.running.delete(own);
        end();
      },
    };
  }

  private async find(checkout: Checkout): Promise<Install | undefined> {
    for (const install of await this.list())
      if ((await whyStale(this.context, checkout, install.facts)) === undefined) return install;
    return undefined;
  }

  private async list(): Promise<Install[]> {
    if (this.saved) return this.saved;
    const { installs } = this.context.paths;
    const found: Install[] = [];
    for (const name of existsSync(installs) ? readdirSync(installs).sort().reverse() : []) {
      const install = Install.read(join(installs, name));
      if (install) found.push(install);
      else await removeTree(join(installs, name));
    }
    this.saved = found;
    return found;
  }

  /** One that is being copied is only forgotten, and its folder goes with the run's other leftovers. */
  private async discard(install: Install | undefined): Promise<void> {
    if (!install) return;
    this.saved = this.saved?.filter((other) => other !== install);
    install.invalidate();
    if (![...this.copying].some((use) => use.install === install)) await removeTree(install.folder);
  }

  private turnOff(why: string): void {
    if (!this.isOff) this.context.recorder.warn(`The set-up runs in each worktree, as ${oneLine(why, 300)}`);
    this.isOff = true;
  }
}
