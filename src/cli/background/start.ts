import { formatDuration, inert } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { EXIT } from '../exit-codes.js';
import type { Prepared } from '../run/prepare.js';
import { engineLog, type Failure, launch, type Report } from './protocol.js';

const START_TIMEOUT_MS = 5 * 60_000;

/** Starts the keeper in a session of its own, and waits for the engine's first word. */
export async function startInBackground({ flags, request, found: { paths } }: Prepared): Promise<Report> {
  const keeper = launch(
    'keeper',
    { flags, paths, isRestart: false },
    { cwd: request.cwd, env: request.env, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
  );
  const stop = (): void => void keeper.kill('SIGTERM');
  let timer: NodeJS.Timeout | undefined;
  process.on('SIGINT', stop);
  try {
    return await new Promise<Report>((resolve, reject) => {
      const fail = (problem: string): void =>
        resolve({
          type: 'failed',
          failure: { problem, remedy: `See ${engineLog(paths)}`, isOurFault: true },
        });
      keeper.once('message', resolve).once('error', reject);
      keeper.once('disconnect', () => fail('the background process died as it started'));
      timer = setTimeout(() => {
        stop();
        fail(`the engine did not start in ${formatDuration(START_TIMEOUT_MS)}`);
      }, START_TIMEOUT_MS);
    });
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', stop);
    if (keeper.connected) keeper.disconnect();
    keeper.unref();
  }
}

/** Ends the command as the same failure would have in the foreground. */
export function failWith({ problem, remedy, isOurFault }: Failure): number {
  if (!isOurFault) throw new UserError(problem, remedy);
  console.error(inert(`supervise: ${problem}\n${remedy}`));
  return EXIT.internalError;
}
