import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Project } from '../support/project.js';
import { processesOf } from './processes.js';
import { GATE, OUTAGE_WORDS, type Scenario, SETUP, THOUGHT } from './scenarios.js';

const lines = (text = '') => text.split('\n').filter(Boolean);
const ticksIn = (plan: string) => [...plan.matchAll(/^- \[x\] Do (\S+)/gm)].map(([, id]) => id).sort();

const cutFiles = (folder: string, files: string[]) =>
  files.filter((file) => /^$|\0/.test(readFileSync(join(folder, file), 'utf8')));

/** Checks the promises with git, the shell and /proc alone. It holds at any instant, crashed or not. */
export class PromiseChecker {
  hasLateGatePassed = false;
  private readonly checked = new Set<string>();
  private readonly dirtyWork: string;
  private lastTip: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly scenario: Scenario,
  ) {
    this.dirtyWork = this.readDirtyWork();
  }

  check() {
    const ticked = ticksIn(this.readPlan());
    const history = lines(this.project.git('reflog', '--format=%H', 'main')).reverse();
    for (const [index, commit] of history.entries()) this.checkTarget(commit, history[index - 1]);
    // A power cut may have taken the end of the reflog.
    const tip = this.project.git('rev-parse', 'main');
    this.checkTarget(tip, undefined);
    if (this.lastTip)
      expect(this.project.git('merge-base', this.lastTip, tip), 'history only grows').toBe(this.lastTip);
    this.lastTip = tip;
    // Git writes the files of a fast-forward before it moves the branch.
    const isHalfway = this.project.has('.git/supervise/fast-forward.json');
    expect(
      this.project.landed(isHalfway ? 'supervise/green' : 'main'),
      'a tick in the checkout has its commit',
    ).toEqual(expect.arrayContaining(ticked));
    this.checkNothingLost();
    this.checkNothingPaidTwice();
    this.checkFairBlame();
    expect(this.readDirtyWork(), "the person's uncommitted work").toBe(this.dirtyWork);
  }

  /** The living processes that descend from supervisors up to this one. */
  survivors(lastLife: number) {
    return processesOf(this.project).filter(({ life }) => life <= lastLife);
  }

  /** What holds once the run is over. */
  checkEnd() {
    const { project, scenario } = this;
    expect(project.landed().sort()).toEqual(scenario.items.toSorted());
    if (scenario.isTicked) expect(project.read('plans/plan.md')).not.toContain('[ ]');
    if (scenario.lateGate) expect(this.hasLateGatePassed).toBe(true);

    const isPlanEdited = project.readMark('edited-plan') !== undefined;
    if (isPlanEdited) expect(project.read('plans/plan.md')).toContain(THOUGHT);
    const status = ['MM notes.txt', ...(isPlanEdited ? [' M plans/plan.md'] : []), '?? untracked.txt'];
    expect(lines(project.git('status', '--porcelain')), "the person's checkout").toEqual(status);
    // Git goes by sizes and times, which a power cut leaves as they were.
    expect(cutFiles(project.root, lines(project.git('ls-files'))), "the person's files").toEqual([]);
    project.git('fsck', '--no-dangling', '--no-reflogs');
  }

  private checkTarget(commit: string, previous: string | undefined) {
    if (this.checked.has(commit)) return;
    this.checked.add(commit);
    const { project, scenario } = this;
    if (previous) expect(project.git('merge-base', previous, commit), 'history only grows').toBe(previous);

    const tree = mkdtempSync(join(project.scratch, 'tree-'));
    const script = `git clone --quiet --no-checkout . "$2" && cd "$2" && git checkout --quiet "$1" && ${SETUP} && { ${GATE}; }`;
    const gate = spawnSync('sh', ['-c', script, 'sh', commit, tree], { cwd: project.root, env: project.env });
    expect(gate.status, `the gate in a fresh clone of ${commit}`).toBe(0);

    if (scenario.lateGate) {
      const passes = spawnSync('sh', ['-c', scenario.lateGate], { cwd: tree, env: project.env }).status === 0;
      if (this.hasLateGatePassed) expect(passes, `a gate that has passed, at ${commit}`).toBe(true);
      this.hasLateGatePassed ||= passes;
    }

    const landed = project.landed(commit).sort();
    expect(landed, 'nothing lands twice').toEqual([...new Set(landed)]);
    expect(ticksIn(readFileSync(join(tree, 'plans/plan.md'), 'utf8')), 'ticks match trailers').toEqual(
      scenario.isTicked ? landed : [],
    );
    for (const id of landed) expect(readdirSync(tree), 'landed work is whole').toContain(`${id}.done`);
    const files = lines(project.git('ls-tree', '-r', '--name-only', commit));
    expect(cutFiles(tree, files), 'landed files are whole').toEqual([]);
  }

  /** Looks in the order in which work travels, so that an orphan which is still at work cannot fool it. */
  private checkNothingLost() {
    const written = lines(this.project.readMark('written'));
    const leftTheirWorktree = written.filter((path) => !existsSync(path));
    const onRefs = lines(this.project.git('log', '--glob=refs/*', '--format=', '--name-only'));
    for (const path of leftTheirWorktree) expect(onRefs, 'nothing is lost').toContain(path.split('/').at(-1));
    const onTarget = lines(this.project.git('ls-tree', '--name-only', 'main'));
    expect(onTarget, "the person's commits").toEqual(
      expect.arrayContaining(lines(this.project.readMark('committed'))),
    );
  }

  private checkFairBlame() {
    const failed = this.project
      .events('attempt-ended')
      .filter(({ outcome }) => !['done', 'interrupted'].includes(outcome.kind))
      // An outage's first failures are charged and then refunded. That none is parked shows at the run's end.
      .filter(({ outcome }) => !(outcome.fault?.output ?? outcome.reason).includes(OUTAGE_WORDS));
    expect(failed, 'no crash costs an attempt').toEqual([]);
    const refused = this.project
      .events('entry-refused')
      .filter(({ item }) => !this.scenario.atFault.includes(item));
    const replaced = this.project.events('notice').filter(({ text }) => text.includes('could not be reset'));
    expect(replaced, 'no worktree is given up').toEqual([]);
    expect(refused, 'only work that is at fault is refused').toEqual([]);
  }

  private checkNothingPaidTwice() {
    // Files that were on no ref at a power cut cannot be trusted.
    const cut = this.project
      .events('work-saved')
      .flatMap(({ attempt, isPartial }) => (isPartial && this.project.readMark('boots') ? attempt : []));
    const finished = this.project
      .events('agent-finished')
      .flatMap(({ attempt }) => (cut.includes(attempt) ? [] : attempt));
    const redone = this.project
      .events('attempt-ended')
      .filter(({ attempt, outcome }) => finished.includes(attempt) && outcome.kind !== 'done');
    expect(redone, 'finished work goes to the queue').toEqual([]);
  }

  /** An orphaned fast-forward may be replacing the file. */
  private readPlan() {
    try {
      return this.project.read('plans/plan.md');
    } catch {
      return '';
    }
  }

  private readDirtyWork() {
    const { project } = this;
    return JSON.stringify([
      project.read('notes.txt'),
      project.read('untracked.txt'),
      project.git('show', ':notes.txt'),
      project.git('for-each-ref', 'refs/stash'),
      project.git('symbolic-ref', 'HEAD'),
    ]);
  }
}
