import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { createProject, type Project, type ProjectOptions, SUPERVISE, waitFor } from '../support/project.js';

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Temporal's development server on loopback, with its data in the project's scratch folder. */
export class Server {
  readonly address: string;
  private readonly program = execaSync('sh', ['-c', 'command -v temporal'], { reject: false }).stdout;
  private child;

  constructor(
    private readonly project: Project,
    readonly port: number,
  ) {
    if (!this.program) throw new Error("These tests need Temporal's CLI on the PATH: see docs/testing.md");
    this.address = `127.0.0.1:${port}`;
    onTestFinished(() => this.kill());
  }

  async start({ database = 'temporal.db' } = {}) {
    const { scratch, env } = this.project;
    const args = ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(this.port)];
    this.child = execa(this.program, [...args, '--db-filename', join(scratch, database)], {
      env,
      extendEnv: false,
      stdio: 'ignore',
      reject: false,
    });
    await waitFor(
      'Temporal',
      async () => (await this.cli('operator', 'namespace', 'describe', '-n', 'default')).exitCode === 0,
    );
    return this;
  }

  async kill() {
    this.child?.kill('SIGKILL');
    await this.child;
  }

  cli(...args: string[]) {
    return execa(this.program, [...args, '--address', this.address], {
      env: this.project.env,
      extendEnv: false,
      reject: false,
    });
  }
}

/** `supervise worker`, with a home and so a clone of its own. Its agents see its name as $HOST. */
export class Host {
  output = '';
  readonly child;
  readonly home: string;

  constructor(project: Project, name: string, args: string[], env: Record<string, string> = {}) {
    this.home = join(project.scratch, `home of ${name}`);
    mkdirSync(this.home, { recursive: true });
    this.child = execa(process.execPath, [SUPERVISE, 'worker', '--name', name, ...args], {
      cwd: this.home,
      env: { ...project.env, HOME: this.home, HOST: name, ...env },
      extendEnv: false,
      stdin: 'ignore',
      all: true,
      forceKillAfterDelay: 60_000,
      reject: false,
    });
    this.child.all.on('data', (chunk) => {
      this.output += chunk;
    });
    onTestFinished(async () => {
      this.child.kill('SIGCONT');
      this.child.kill('SIGTERM');
      await this.child;
    });
  }

  says(text: string) {
    return waitFor(`"${text}"`, () => this.output.includes(text)).catch((error) => {
      throw new Error(`${error.message} in:\n${this.output}`);
    });
  }
}

/** An agent that does its item by writing its host's name to `<id>.txt`. */
export const SIGN_WITH_HOST = '{ printenv HOST || echo here; } > "$SUPERVISE_ITEM.txt"';

/** A project whose origin is a bare repository, and a server for it. */
export async function createFleet({ settings = {}, ...options }: ProjectOptions = {}) {
  const project = createProject({
    agent: SIGN_WITH_HOST,
    ...options,
    settings: { ...settings, limits: { grace: '1s', heartbeat: '20s', ...settings.limits } },
  });
  const origin = join(project.scratch, 'origin.git');
  project.git('clone', '--quiet', '--bare', '.', origin);
  project.git('remote', 'add', 'origin', origin);
  const server = await new Server(project, await freePort()).start();
  return {
    project,
    server,
    origin,
    run: (...args: string[]) => project.supervise('--temporal', server.address, '--workers', '0', ...args),
    lend: (name: string, args: string[] = [], env: Record<string, string> = {}) =>
      new Host(
        project,
        name,
        ['--temporal', server.address, '--repo', origin, '--workers', '1', ...args],
        env,
      ),
    refsOnOrigin: () => project.git('--git-dir', origin, 'for-each-ref', '--format=%(refname)').split('\n'),
  };
}
