import type { Git } from '../../git/git.js';
import type { GitReadOptions } from './read-git.js';

export interface AuditRequest {
  git: Git;
  base: string;
  commit: string;
  /** Globs or folders that may not change. */
  protect: string[];
  /** Rules that are off. */
  allow: string[];
  /** The shell lines of the gates and the goal. */
  gates: string[];
  /** Where they start. Default: the repository's top. */
  folder?: string;
  /** Literal values that must not land, and that no finding shows. */
  secrets: string[];
  /** Those of `secrets` that may land where the rule `secret` is allowed. */
  allowableSecrets?: string[];
}

export interface AuditTask extends Omit<AuditRequest, 'git'>, GitReadOptions {
  scope: 'contents' | 'names';
  /** Git's whole output, where that has been read already. */
  diff?: Uint8Array;
}
