import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { plural } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { attemptDiff } from '../../engine/attempts/diff.js';
import { sendNow } from '../../engine/control/client.js';
import type { Request } from '../../engine/control/socket.js';
import { readLogTail } from '../../engine/storage/log-file.js';
import { attemptLog, gateLog, type Paths } from '../../engine/storage/paths.js';
import { readBranches } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import type { FleetClient, LogSource } from '../../tui/client.js';
import { EXIT } from '../exit-codes.js';
import { SELF } from '../self.js';
import { openInEditor } from '../terminal/editor.js';
import { RunFollower } from './run-follower.js';

const MAX_DIFF_BYTES = 1024 * 1024;

/** Sends the fleet view's commands to the run, and reads its logs and diffs. */
export class RunClient extends RunFollower implements FleetClient {
  constructor(
    private readonly repository: Repository,
    paths: Paths,
    private readonly env: Record<string, string>,
  ) {
    super(paths);
  }

  async send(request: Request): Promise<string> {
    const reply = await sendNow(this.paths, request);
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
    const { exitCode } = await execa(node, [script, 'resolve', '--', subject], {
      cwd: this.repository.root,
      env: this.env,
      extendEnv: false,
      stdio: 'inherit',
      reject: false,
    });
    // Let the user read the error before the fleet view covers it.
    if (exitCode === EXIT.cannotStart || exitCode === EXIT.internalError) await awaitEnter();
    this.poll();
    return '';
  }
}

function awaitEnter(): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  lines.question('Press Enter to go back. ', () => lines.close());
  return new Promise((done) => lines.on('close', done));
}
