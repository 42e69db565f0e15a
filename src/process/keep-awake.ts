import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { oneLine } from '../base/text.js';
import { findProgram } from './find-program.js';
import { SH } from './scripts.js';

/** An inhibitor that has neither answered nor failed by then is given the benefit of the doubt. */
const ANSWER_MS = 2000;

/** Runs while the lock is held. Its input is a pipe from this process, so it ends with us however we end. */
const UNTIL_WE_END = [SH, '-c', 'echo; read -r _'];

const CAFFEINATE = ['caffeinate', '-i', '-s'];
const SYSTEMD_INHIBIT = ['systemd-inhibit', '--what=sleep:idle', '--who=supervise', '--why=A run is alive'];

export interface WakeLock {
  /** Settles with the reason why the machine may sleep after all, or with undefined once the lock is held. */
  refusal: Promise<string | undefined>;
  /** Settles with the reason if a lock that was held ends before `release`. */
  lost: Promise<string>;
  release(): void;
}

/** Keeps the machine from going to sleep by itself, until `release` or the end of this process. */
export function keepAwake(env: Record<string, string>): WakeLock {
  const [name = '', ...args] = process.platform === 'darwin' ? CAFFEINATE : SYSTEMD_INHIBIT;
  const program = findProgram(name, env.PATH ?? '');
  const never = new Promise<never>(() => {});
  if (!program) return { refusal: Promise.resolve(`${name} is not on the PATH`), lost: never, release() {} };

  // In a session of its own, so that it outlasts a Ctrl-C while the work is being saved.
  const options = { env, extendEnv: false, cwd: '/', detached: true, reject: false, stdin: 'pipe' } as const;
  const child = execa(program, [...args, ...UNTIL_WE_END], options);
  let isReleased = false;
  const ended = child.then(({ stderr, signal, exitCode }) =>
    oneLine(`${name} failed: ${stderr || (signal ? `killed by ${signal}` : `exit code ${exitCode}`)}`, 200),
  );
  const answered = Promise.race([
    once(child.stdout, 'data'),
    setTimeout(ANSWER_MS, undefined, { ref: false }),
  ]);
  const refusal = Promise.race([
    ended,
    answered.then(
      () => undefined,
      () => ended,
    ),
  ]);
  return {
    refusal,
    lost: Promise.all([refusal, ended]).then(([refused, reason]) => (refused || isReleased ? never : reason)),
    release() {
      isReleased = true;
      child.stdin.end();
      child.kill();
    },
  };
}

export function describeSleepRisk(reason: string): string {
  return `the machine may go to sleep, as ${reason}`;
}
