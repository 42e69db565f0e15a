import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { shellQuote } from '../../src/base/text.js';
import { createProject, type Project, type ProjectOptions, SUPERVISE, waitFor } from '../support/project.js';

let servers = 0;

/** A project whose background run is stopped when the test ends. */
export function backgroundProject(options?: ProjectOptions) {
  const project = createProject(options);
  onTestFinished(async () => void (await project.supervise('stop')));
  return project;
}

/** The built command in a real terminal, on a tmux server of its own. Afterwards it prints its exit code. */
export class Window {
  private readonly socket: string;
  private isOpen = true;

  constructor(
    private readonly project: Project,
    args: string[],
    { columns = 80, rows = 24, env = {} } = {},
  ) {
    this.socket = join(project.scratch, `tmux-${servers++}`);
    const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const command = ['env', ...settings, 'node', SUPERVISE, ...args].map(shellQuote).join(' ');
    const script = `
      before=$(stty -g)
      sh -c 'echo $$ > "$0"; exec "$@"' ${shellQuote(`${this.socket}.pid`)} ${command}
      code=$?
      [ "$(stty -g)" = "$before" ] && modes=restored || modes=changed
      echo "exit $code, modes $modes"
      exec cat`;
    this.tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), 'sh', '-c', script);
    onTestFinished(() => this.close());
  }

  /** As when the person closes it, or their connection drops. */
  close() {
    if (this.isOpen) this.tmux('kill-server');
    this.isOpen = false;
  }

  get text() {
    return this.tmux('capture-pane', '-p');
  }

  /** With what has scrolled away, and long lines whole. */
  get scrollback() {
    return this.tmux('capture-pane', '-p', '-J', '-S', '-');
  }

  get styled() {
    return this.tmux('capture-pane', '-p', '-e');
  }

  get pid() {
    return Number(readFileSync(`${this.socket}.pid`, 'utf8'));
  }

  /** Presses keys by tmux's names for them, then waits. */
  async press(keys: string, marker?: string | RegExp) {
    this.tmux('send-keys', '--', ...keys.split(' '));
    return marker === undefined ? '' : this.shows(marker);
  }

  type(text: string) {
    this.tmux('send-keys', '-l', '--', text);
  }

  paste(text: string) {
    this.tmux('set-buffer', '--', text);
    this.tmux('paste-buffer', '-p');
  }

  resize(columns: number, rows: number) {
    this.tmux('resize-window', '-x', String(columns), '-y', String(rows));
  }

  shows(marker: string | RegExp) {
    let text = '';
    const isShown = () => {
      text = this.text;
      return (typeof marker === 'string' ? text.includes(marker) : marker.test(text)) && text;
    };
    return waitFor(`${marker}`, isShown).catch((error) => {
      throw new Error(`${error.message} on:\n${text}`);
    });
  }

  /** Its exit code, and how it left the terminal. */
  async ending() {
    const [, code, modes] = /exit (\d+), modes (\w+)/.exec(await this.shows(/exit \d+, modes \w+/));
    const flags = this.tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}');
    return { exitCode: Number(code), isRestored: modes === 'restored' && flags === '0 1 1' };
  }

  private tmux(...args: string[]) {
    const { root: cwd, env } = this.project;
    return execaSync('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args], {
      cwd,
      env,
      extendEnv: false,
    }).stdout;
  }
}
