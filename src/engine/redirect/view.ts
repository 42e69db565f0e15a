import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { prefixesOf } from '../../base/path-globs.js';
import { removeTreeSync } from '../../base/remove-tree.js';
import type { Mount } from '../../process/types.js';
import { statsOf } from '../worktrees/untracked.js';
import type { PersonsCheckout } from './checkouts.js';

/**
 * What a job in a namespace finds at the path of the user's checkout: a folder of links to its own worktree's files,
 * with the user's tools mounted among them. So an editable install or a link that leads there finds the right source.
 * Mounting the worktree itself would need a mount point for each tool in it, and give each file two real paths.
 */
export class View {
  private readonly taken: Set<string>;
  /** The top, and the folders on the way to a tool. */
  private readonly folders: string[];
  private readonly mounted: string[] = [];

  constructor(
    private readonly path: string,
    private readonly checkout: PersonsCheckout,
    /** The links go through this path, which in each job's namespace is a link to its worktree. */
    private readonly pointer: string,
  ) {
    const { root, tools } = checkout;
    this.folders = ['.', ...new Set(tools.flatMap((tool) => prefixesOf(tool).slice(0, -1)))];
    this.taken = new Set([...this.folders, ...tools]);
    removeTreeSync(path);
    for (const folder of this.folders) mkdirSync(join(path, folder), { recursive: true });
    for (const tool of tools) this.addTool(tool);
    // These names too, as a gate may yet build `dist`.
    this.linkNamesIn(root);
  }

  /** Takes in the names that this worktree has, and no other had. */
  mounts(worktree: string): Mount[] {
    this.linkNamesIn(worktree);
    return [
      { path: this.checkout.root, source: this.path, writable: false },
      ...this.mounted.filter((path) => existsSync(path)).map((path) => ({ path, writable: false })),
    ];
  }

  private addTool(tool: string): void {
    const [original, place] = [join(this.checkout.root, tool), join(this.path, tool)];
    if (!existsSync(original)) return;
    mkdirSync(dirname(place), { recursive: true });
    const stats = statsOf(original);
    if (stats?.isSymbolicLink()) {
      symlinkSync(realpathSync(original), place);
      return;
    }
    if (stats?.isDirectory()) mkdirSync(place);
    else writeFileSync(place, '');
    this.mounted.push(original);
  }

  private linkNamesIn(top: string): void {
    for (const folder of this.folders) {
      if (!statsOf(join(top, folder))?.isDirectory()) continue;
      for (const name of readdirSync(join(top, folder))) {
        const path = folder === '.' ? name : `${folder}/${name}`;
        if (this.taken.has(path)) continue;
        this.taken.add(path);
        symlinkSync(join(this.pointer, path), join(this.path, path));
      }
    }
  }
}
