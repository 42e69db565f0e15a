import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { plural, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { isIssuePlan } from '../../core/github/plan-name.js';
import { findItem } from '../../core/plan/find-item.js';
import { formatCommand, itemCommand } from '../../core/run/remedy.js';
import { attemptDiff } from '../../engine/attempts/diff.js';
import { sendNow, sendOrJournal } from '../../engine/control/client.js';
import { revertCommand } from '../../engine/control/reset.js';
import type { Request } from '../../engine/control/socket.js';
import { submitItem, takeItem } from '../../engine/owner/take.js';
import type { Project } from '../../engine/startup/project.js';
import { openProject } from '../../engine/startup/project.js';
import { readLogTail } from '../../engine/storage/log-file.js';
import { attemptLog, gateLog, type Paths } from '../../engine/storage/paths.js';
import { readBranches } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import type { FleetClient, LogSource } from '../../tui/client.js';
import { describeTaken } from '../commands/take.js';
import { EXIT } from '../exit-codes.js';
import { SELF } from '../self.js';
import { openInEditor } from '../terminal/editor.js';
import { describeReceipt } from '../terminal/receipt.js';
import { RunFollower } from './run-follower.js';

const MAX_DIFF_BYTES = 1024 * 1024;

/** Sends the fleet view's commands to the run, and reads its logs and diffs. */
export class RunClient extends RunFollower implements FleetClient {
  constructor(
    private readonly repository: Repository,
    paths: Paths,
    private readonly env: Record<string, string>,
    readonly isPast = false,
  ) {
    super(paths);
  }

  async send(request: Request): Promise<string> {
    const isOffline = this.link === 'over' && request.name !== 'read-plan';
    const reply = isOffline
      ? describeReceipt(await sendOrJournal(this.paths, request))
      : await sendNow(this.paths, request);
    this.poll();
    return reply;
  }

  readLog({ kind, id }: LogSource, maxBytes: number): { text: string; isCut: boolean } {
    return readLogTail((kind === 'gate' ? gateLog : attemptLog)(this.paths, id), maxBytes);
  }

  lastOutputAt(attempt: number): number | undefined {
    return statSync(attemptLog(this.paths, attempt), { throwIfNoEntry: false })?.mtimeMs;
  }

  async diff(id: number): Promise<string> {
    const attempt = this.state.attempts.byId.get(id);
    return attempt ? String(await attemptDiff(this.repository, attempt, { maxBytes: MAX_DIFF_BYTES })) : '';
  }

  async editPlan(): Promise<string> {
    const { repository, state } = this;
    if (state.mission) return 'This run has no plan file. Steer it with a sign.';
    if (isIssuePlan(state.plan.path)) return 'The plan is the issues on GitHub. Edit them there.';
    const target = (await readBranches(repository, [state.target.name])).get(state.target.name);
    await openInEditor(resolve(target?.checkout ?? repository.root, state.plan.path), this.env);
    let warning: string | undefined;
    this.onEvent = (event) => {
      if (event.type === 'notice' && event.level === 'warning') warning = event.text;
    };
    await this.send({ name: 'read-plan' }).finally(() => {
      this.onEvent = undefined;
    });
    if (warning !== undefined) throw new UserError(warning, 'Press e to mend it.');
    return `Read the plan again: ${plural(this.state.plan.backlog.size, 'open item')}.`;
  }

  async resolve(subject: string): Promise<string> {
    const [node, script] = SELF;
    const { exitCode } = await this.runInTerminal(
      node,
      [script, 'resolve', '--', subject],
      this.repository.root,
    );
    // Let the user read the error before the fleet view covers it.
    if (exitCode === EXIT.cannotStart || exitCode === EXIT.internalError) await awaitEnter();
    this.poll();
    return '';
  }

  async take(item: string): Promise<string> {
    const project = await this.project();
    const taken = await takeItem(project, item);
    const lines = [...describeTaken(taken, project.settings), 'Leave this shell to go back to the fleet.'];
    console.log(stripControlCodes(lines.join('\n')));
    await this.runInTerminal(this.env.SHELL || 'sh', [], taken.path);
    this.poll();
    return 'Press u to submit your work, or T to go back to it.';
  }

  async submit(item: string): Promise<string> {
    return describeReceipt(await submitItem(await this.project(), item));
  }

  async revert(item: string): Promise<string> {
    if (this.link === 'over')
      throw new UserError(
        'no run is alive to gate the revert',
        `Run: ${formatCommand(itemCommand('revert', item))}`,
      );
    return this.send(await revertCommand(this.repository, this.state, findItem(this.state, item)));
  }

  private project(): Promise<Project> {
    return openProject({
      cwd: this.repository.root,
      env: this.env,
      flags: { config: this.state.run.gateFlags?.config },
      folder: this.state.run.folder,
    });
  }

  private runInTerminal(file: string, args: string[], cwd: string): Promise<{ exitCode?: number }> {
    return execa(file, args, { cwd, env: this.env, extendEnv: false, stdio: 'inherit', reject: false });
  }
}

function awaitEnter(): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  lines.question('Press Enter to go back. ', () => lines.close());
  return new Promise((done) => lines.on('close', done));
}
