import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { isUnder } from '../../base/path-globs.js';
import { removeTreeSync } from '../../base/remove-tree.js';
import { SCRIPTS_FOLDER } from '../../process/scripts.js';
import type { Mount } from '../../process/types.js';
import type { AgentContext } from '../agents/context.js';
import { findCheckouts, type PersonsCheckout, withRealPaths } from './checkouts.js';
import { redirectEnvironment, redirectText } from './environment.js';
import { findSearchPathLinks, type LinkIntoCheckout, writeOverlay } from './links.js';
import { View } from './view.js';

export const PYTHON_FOLDER = assetPath('src/engine/redirect/python');

/** A project with one of these can be installed as editable. */
export const PYTHON_PACKAGE = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;

/**
 * Makes all that leads to the user's checkout lead to a job's own worktree. Variables and the lines of checks are
 * rewritten. A namespace also gets a View. Without one, links on search paths and Python's imports are corrected.
 */
export class Redirect {
  private views: View[] | undefined;
  private readonly pointedAt = new Set<string>();
  private readonly overlaid = new Set<string>();
  private links = new Map<string, LinkIntoCheckout[]>();
  private pythonPath: string | undefined;

  private constructor(
    readonly checkouts: PersonsCheckout[],
    /** Those of them that jobs do not see. */
    readonly hidden: PersonsCheckout[],
    private readonly env: Record<string, string>,
    private readonly folder: string,
    /** The folders that hold the fleet's worktrees. */
    private readonly pools: string[],
  ) {}

  static async open(context: AgentContext): Promise<Redirect> {
    const env = withRealPaths(context);
    const checkouts = await findCheckouts(context, env);
    // Where the project is this program, jobs run through its scripts.
    const holdsOurScripts = ({ root, tools }: PersonsCheckout): boolean =>
      isUnder(SCRIPTS_FOLDER, root) && !tools.some((tool) => isUnder(SCRIPTS_FOLDER, join(root, tool)));
    const canHide = context.launcher.isolation.level === 'namespace' && !checkouts.some(holdsOurScripts);
    const { jobs, workers, gates } = context.paths;
    const redirect = new Redirect(checkouts, canHide ? checkouts : [], env, join(jobs, 'redirect'), [
      workers,
      gates,
    ]);
    if (!canHide) await redirect.findWhatLeadsBack();
    return redirect;
  }

  environment(worktree: string): Record<string, string> {
    const env = redirectEnvironment(this.env, this.checkouts, worktree);
    const prepend = (variable: string, folder: string): void => {
      env[variable] = env[variable] ? `${folder}:${env[variable]}` : folder;
    };
    for (const [variable, links] of this.links) {
      const overlay = join(this.folder, basename(worktree), variable);
      if (!this.overlaid.has(overlay)) writeOverlay(overlay, variable, links, worktree);
      this.overlaid.add(overlay);
      prepend(variable, overlay);
    }
    if (this.pythonPath !== undefined) {
      prepend('PYTHONPATH', this.pythonPath);
      const from = this.checkouts.map(({ root }) => root);
      const shared = this.env.VIRTUAL_ENV;
      env.SUPERVISE_REDIRECT = JSON.stringify({ from, to: worktree, pools: this.pools, shared });
    }
    // Faced with a read-only virtualenv, pip would install for the user, where every gate would find the package.
    if (env.VIRTUAL_ENV) env.PIP_USER = '0';
    return env;
  }

  line(text: string, worktree: string): string {
    return this.hidden.length > 0 ? text : redirectText(text, this.checkouts, worktree);
  }

  /** Each checkout is read-only in a namespace, whether or not it is hidden. */
  mounts(worktree: string): Mount[] {
    if (this.hidden.length === 0) return this.checkouts.map(({ root }) => ({ path: root, writable: false }));
    // All worktrees share the views, so that a name needs one link however many workers there are.
    const [shared, own] = [join(this.folder, 'job'), join(this.folder, basename(worktree), 'job')];
    if (!this.pointedAt.has(worktree)) {
      removeTreeSync(own);
      for (const folder of [shared, own]) mkdirSync(folder, { recursive: true });
      symlinkSync(worktree, join(own, 'worktree'));
      this.pointedAt.add(worktree);
    }
    this.views ??= this.hidden.map(
      (checkout, index) => new View(join(this.folder, `view-${index}`), checkout, join(shared, 'worktree')),
    );
    return [
      ...this.views.flatMap((view) => view.mounts(worktree)),
      { path: shared, source: own, writable: false },
    ];
  }

  /** Whether a path lies in a checkout that has a View, which decides alone what is there. */
  isInView(path: string): boolean {
    return this.hidden.some(({ root }) => isUnder(path, root));
  }

  private async findWhatLeadsBack(): Promise<void> {
    this.links = findSearchPathLinks(this.env, this.checkouts);
    const listings = await Promise.all(this.checkouts.map((checkout) => checkout.tracked()));
    const isPython = listings.some((tracked) => [...tracked].some((path) => PYTHON_PACKAGE.test(path)));
    if (!isPython && !this.env.VIRTUAL_ENV) return;
    // Python writes its bytecode beside the file, and our own folder may be read-only or the user's.
    this.pythonPath = join(this.folder, 'python');
    cpSync(join(PYTHON_FOLDER, 'sitecustomize.py'), join(this.pythonPath, 'sitecustomize.py'));
  }
}
