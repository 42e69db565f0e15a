import { resolve } from 'node:path';
import { UserError } from '../base/user-error.js';
import { scalar } from './values.js';

export interface RemoteSettings {
  /** Of Temporal's server. */
  address: string;
  /** The git remote that code travels through: a name or a URL. */
  repo?: string;
}

export const temporalAddress = scalar('a host and port, such as localhost:7233', (typed) =>
  /^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i.test(typed) ? typed : undefined,
);

export const gitRemote = scalar('a git remote or its URL', (typed) =>
  /^[^-\p{Cc}]\P{Cc}*$/u.test(typed) ? typed : undefined,
);

/** Flags over the file. A path in a flag is relative to `cwd`. */
export function chooseRemote(
  flags: Partial<RemoteSettings>,
  file: RemoteSettings | undefined,
  cwd: string,
): RemoteSettings | undefined {
  const address = flags.address ?? file?.address;
  const repo = flags.repo?.startsWith('.') ? resolve(cwd, flags.repo) : (flags.repo ?? file?.repo);
  if (address !== undefined) return { address, repo };
  if (repo === undefined) return undefined;
  throw new UserError('--repo is for remote workers', 'Add --temporal ADDRESS, or leave it out.');
}
