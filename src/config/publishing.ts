import { UserError } from '../base/user-error.js';
import type { PublishFlags } from '../core/run/events.js';
import type { FileSettings } from './schema.js';

const DEFAULT_REMOTE = 'origin';

/** A pull request needs a push, so `pr` turns `push` on and `--no-push` turns `pr` off. */
export function choosePublishing(
  flags: PublishFlags,
  file: Pick<FileSettings, 'push' | 'pr'>,
): { push: string | undefined; pr: boolean } {
  if (flags.push === false && flags.pr)
    throw new UserError("--pr and --no-push can't be used together", 'Leave one of them out.');
  if (flags.push === false) return { push: undefined, pr: false };
  const pr = flags.pr ?? file.pr;
  return { push: flags.push ?? file.push ?? (pr ? DEFAULT_REMOTE : undefined), pr };
}

/** What was typed now, over what was typed when the unfinished run last started. */
export function keptPublishFlags(now: PublishFlags, before: PublishFlags = {}): PublishFlags {
  return {
    push: now.push ?? (now.pr && before.push === false ? undefined : before.push),
    pr: now.pr ?? (now.push === false ? undefined : before.pr),
  };
}
