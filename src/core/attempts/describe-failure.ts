import { oneLine } from '../../base/text.js';
import { headline } from '../drift/fingerprint.js';
import type { Failure } from './outcome.js';

const MAX_CAUSE_CHARACTERS = 160;

/** A failure on one line. An exit code alone says nothing, so the line of output that explains it best follows. */
export function describeFailure(failure: Failure): string {
  const { reason } = failure;
  const cause = /exit code \d+$/.test(reason) ? headline(failure) : reason;
  return cause === reason ? reason : `${reason}: ${oneLine(cause, MAX_CAUSE_CHARACTERS)}`;
}
