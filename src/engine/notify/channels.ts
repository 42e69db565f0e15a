import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { formatDuration } from '../../base/text.js';
import { messageOf } from '../../base/user-error.js';
import { describeEnding } from '../../checks/check.js';
import { type Notification, slackText } from '../../core/views/notifications.js';
import type { RunContext } from '../context.js';

/** Returns why it failed, if it did. Its output is dropped, since `curl` and its like print secret URLs. */
export async function runCommand(
  { launcher, repository, settings, paths, env }: RunContext,
  line: string,
  { text, variables }: Notification,
  timeMs: number,
): Promise<string | undefined> {
  const inputFile = join(paths.home, `notification-${randomUUID()}.txt`);
  const { outputBytes, memoryBytes, processes } = settings.limits;
  try {
    writeFileSync(inputFile, `${text}\n`, { mode: 0o600 });
    const ending = await launcher.run({
      label: 'notify',
      command: ['sh', '-c', line],
      cwd: repository.root,
      env: { ...env, ...variables },
      input: { file: inputFile },
      mounts: [],
      actsForOwner: true,
      // The launcher's own clock stops while a job waits for a slot, so the signal is the real limit.
      limits: { timeMs: 2 * timeMs, outputBytes, memoryBytes, processes },
      signal: AbortSignal.timeout(timeMs),
      stopSignal: 'SIGKILL',
      onOutput: () => {},
    });
    if (ending.how === 'aborted') return `did not finish in ${formatDuration(timeMs)}`;
    return ending.how === 'exited' && ending.code === 0 ? undefined : describeEnding(ending);
  } catch (error) {
    return `could not start: ${messageOf(error)}`;
  } finally {
    rmSync(inputFile, { force: true });
  }
}

/** Returns why it failed, if it did. The URL is a secret, so no error's message or response's body is passed on. */
export async function postWebhook(
  webhook: string,
  { text }: Notification,
  timeMs: number,
): Promise<string | undefined> {
  const signal = AbortSignal.timeout(timeMs);
  const { url, headers } = withLoginAsHeader(webhook);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify({ text: slackText(text) }),
      // Following one would turn the POST into a GET, and report a message as sent that was not.
      redirect: 'manual',
      signal,
    });
    await response.body?.cancel();
    return response.ok ? undefined : `answered with status ${response.status}`;
  } catch (error) {
    if (signal.aborted) return `did not answer in ${formatDuration(timeMs)}`;
    const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code;
    return `could not be reached${code ? ` (${code})` : ''}`;
  }
}

/** `fetch` refuses a URL that holds a name and password. */
function withLoginAsHeader(webhook: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(webhook);
  if (!url.username && !url.password) return { url, headers: {} };
  const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64');
  url.username = '';
  url.password = '';
  return { url, headers: { authorization: `Basic ${login}` } };
}
