import { formatDuration, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { EXIT } from '../exit-codes.js';
import type { PreparedRun } from '../run/prepare.js';
import { engineLog, type FatalError, launch, type StatusMessage } from './protocol.js';

const START_TIMEOUT_MS = 5 * 60_000;

/** Starts the restarter in a session of its own, and waits for the engine's first message. */
export async function startInBackground({
  flags,
  request,
  inputs: { paths },
}: PreparedRun): Promise<StatusMessage> {
  const restarter = launch(
    'keeper',
    { flags, paths, isRestart: false },
    { cwd: request.cwd, env: request.env, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
  );
  const stop = (): void => void restarter.kill('SIGTERM');
  let timer: NodeJS.Timeout | undefined;
  process.on('SIGINT', stop);
  try {
    return await new Promise<StatusMessage>((resolve, reject) => {
      const fail = (problem: string): void =>
        resolve({
          type: 'failed',
          failure: { problem, remedy: `See ${engineLog(paths)}`, isOurFault: true },
        });
      restarter.once('message', resolve).once('error', reject);
      restarter.once('disconnect', () => fail('the background process died as it started'));
      timer = setTimeout(() => {
        stop();
        fail(`the engine did not start in ${formatDuration(START_TIMEOUT_MS)}`);
      }, START_TIMEOUT_MS);
    });
  } finally {
    clearTimeout(timer);
    process.off('SIGINT', stop);
    if (restarter.connected) restarter.disconnect();
    restarter.unref();
  }
}

/** Ends the command as the same failure would have in the foreground. */
export function failWith({ problem, remedy, isOurFault }: FatalError): number {
  if (!isOurFault) throw new UserError(problem, remedy);
  console.error(stripControlCodes(`supervise: ${problem}\n${remedy}`));
  return EXIT.internalError;
}
