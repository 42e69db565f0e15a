import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { writeStandInInhibitors } from './stand-in-inhibitors.mjs';

export const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));

/** An agent that does its item by writing `<id>.txt`. */
export const WRITE_OWN_FILE = 'echo "$SUPERVISE_ITEM" > "$SUPERVISE_ITEM.txt"';

/** Shell that blocks until the test calls `project.mark(name)`. */
export const awaitMark = (name: string) => `until [ -e "$MARKS/${name}" ]; do sleep 0.05; done`;

/** Shell that lets the test's `project.waitForMark(name)` go on. */
export const leaveMark = (name: string) => `touch "$MARKS/${name}"`;

/** Shell that prints an agent's answer. */
export const answer = (value: object) => `printf '%s\\n' '${JSON.stringify(value).replaceAll("'", `'\\''`)}'`;

/** A plan whose items are named by their ids. An object adds fields: `{ id: 'b', after: 'a' }`. */
export function planOf(...items: (string | Record<string, string>)[]) {
  const lines = items.flatMap((item) => {
    const { title, ...fields } = typeof item === 'string' ? { id: item, title: undefined } : item;
    return [
      `- [ ] ${title ?? `Do ${fields.id}`}`,
      ...Object.entries(fields).map(([key, value]) => `  - ${key}: ${value}`),
    ];
  });
  return `# Plan\n\n${lines.join('\n')}\n`;
}

export interface ProjectOptions {
  plan?: string;
  /** The worker's shell line. */
  agent?: string;
  /** Merged over one gate that always passes. */
  settings?: object;
  files?: Record<string, string>;
}

/** A scratch repository on `main`, with a space in its path, and an environment built from nothing. */
export class Project {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-test-')));
  readonly root = join(this.scratch, 'my project');
  readonly marks = join(this.scratch, 'marks');
  readonly bin = join(this.scratch, 'bin');
  readonly env: Record<string, string> = {
    PATH: `${this.bin}:/usr/bin:/bin`,
    HOME: join(this.scratch, 'home'),
    TMPDIR: this.scratch,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    MARKS: this.marks,
  };
  private readonly launched = [];

  constructor({
    plan = planOf('a'),
    agent = WRITE_OWN_FILE,
    settings = {},
    files = {},
  }: ProjectOptions = {}) {
    for (const folder of [this.root, this.marks, this.bin, this.env.HOME]) mkdirSync(folder);
    symlinkSync(process.execPath, join(this.bin, 'node'));
    writeStandInInhibitors(this.bin);
    this.git('init', '--quiet', '--initial-branch=main');
    this.git('config', 'user.name', 'Test');
    this.git('config', 'user.email', 'test@example.com');
    const yaml = stringify({ agent: { command: agent }, gates: ['true'], ...settings });
    this.commit({ 'plans/plan.md': plan, 'supervise.yaml': yaml, ...files }, 'Start');
  }

  git(...args: string[]) {
    return execaSync('git', args, { cwd: this.root, env: this.env, extendEnv: false }).stdout;
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), content);
    }
  }

  read(path: string) {
    return readFileSync(join(this.root, path), 'utf8');
  }

  has(path: string) {
    return existsSync(join(this.root, path));
  }

  /** Commits these files and nothing else. */
  commit(files: Record<string, string | Uint8Array>, message = 'Change by hand') {
    this.write(files);
    this.git('add', '--force', '--', ...Object.keys(files));
    this.git('commit', '--quiet', '--message', message, '--', ...Object.keys(files));
    return this.git('rev-parse', 'HEAD');
  }

  /** Starts the built command. Await it for `exitCode`, `stdout`, `stderr` and `all`. */
  supervise(...args: string[]) {
    return this.superviseIn('.', ...args);
  }

  superviseIn(folder: string, ...args: string[]) {
    const child = execa(process.execPath, [SUPERVISE, ...args], {
      cwd: join(this.root, folder),
      env: this.env,
      extendEnv: false,
      stdin: 'ignore',
      all: true,
      reject: false,
    });
    this.launched.push(child);
    return child;
  }

  async status() {
    return JSON.parse((await this.supervise('status', '--json')).stdout);
  }

  /** Each item's state, by id. */
  async states() {
    return Object.fromEntries((await this.status()).items.map(({ id, state }) => [id, state]));
  }

  /** The ids in the trailers on a branch, oldest first. */
  landed(branch = 'main') {
    const format = '--format=%(trailers:key=Supervise-Item,valueonly)';
    return this.git('log', '--reverse', '--topo-order', format, branch, '--').split('\n').filter(Boolean);
  }

  /** The journal's events so far, or those of one type. */
  events(type?: string) {
    const journal = join(this.root, '.git/supervise/journal.jsonl');
    const lines = existsSync(journal) ? readFileSync(journal, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((event) => type === undefined || event.type === type);
  }

  waitForEvent(type: string, matches: (event) => boolean = () => true) {
    return waitFor(`the event ${type}`, () => this.events(type).find(matches));
  }

  /** Puts a program of this machine's on the project's PATH. */
  provide(name: string) {
    symlinkSync(execaSync('sh', ['-c', 'command -v "$0"', name]).stdout, join(this.bin, name));
  }

  mark(name: string) {
    writeFileSync(join(this.marks, name), '');
  }

  readMark(name: string) {
    return existsSync(join(this.marks, name)) ? readFileSync(join(this.marks, name), 'utf8') : undefined;
  }

  waitForMark(name: string) {
    return waitFor(`the mark ${name}`, () => this.readMark(name) !== undefined);
  }

  /** Stops what the test left running, then deletes it all. */
  async remove() {
    for (const child of this.launched) child.kill('SIGTERM');
    await Promise.all(this.launched);
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A project that is removed when the test ends. */
export function createProject(options?: ProjectOptions) {
  const project = new Project(options);
  onTestFinished(() => project.remove());
  return project;
}

export async function waitFor<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  const deadline = Date.now() + 90_000;
  while (Date.now() < deadline) {
    const value = await look(probe);
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Git replaces a file by deleting it first, so a probe may find it missing for a moment. */
async function look<T>(probe: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await probe();
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    return undefined;
  }
}
