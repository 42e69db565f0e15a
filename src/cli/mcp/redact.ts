import { stripControlCodes } from '../../base/text.js';
import { redact as maskTokens } from '../../checks/audit/rules/secret.js';
import { readState } from '../../engine/control/queries.js';
import { secretsAmong } from '../../engine/secrets/find-secrets.js';
import { MASK, Redactor } from '../../engine/secrets/redactor.js';
import { currentRepository } from '../current-repository.js';
import { knownSecrets } from '../known-secrets.js';

/** The audit's pattern ends with the key's first line. In a diff, a further dash may stand before the last. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?!-----).){0,20000}-{5,6}END [A-Z ]{0,40}-----/gs;

/**
 * Text that may go to the user's model. The secrets are found afresh each time, since a chat outlasts edits to `.env`.
 * Tokens are also masked by their form, as a client may start this server without the variables that the run has.
 */
export async function safeForChat(text: string): Promise<string> {
  // Outside a repository, the error that says so must still get through.
  const state = await currentRepository()
    .then(({ paths }) => readState(paths))
    .catch(() => undefined);
  // By now the tool has done its work, and its reply must not turn into an error.
  const redactor = new Redactor(await knownSecrets(state).catch(() => secretsAmong(process.env)));
  redactor.spare(state?.plan.items.keys() ?? []);
  // A secret may hold a control code, or be split by one.
  const masked = redactor.data(stripControlCodes(redactor.data(text)));
  return maskTokens(masked.replace(PRIVATE_KEY, MASK), []).replace(/\p{Surrogate}/gu, '\ufffd');
}
