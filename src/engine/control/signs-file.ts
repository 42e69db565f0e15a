import { resolve } from 'node:path';
import { toSingleLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { loadSettings } from '../../config/settings.js';
import { userSign } from '../../core/run/commands.js';
import { appendSigns } from '../../plan/signs.js';
import { editInPlace } from '../storage/files.js';

/** Between runs there is no journal that the next run will read, so the sign goes straight into the file. */
export function writeSign(root: string, text: string): string {
  const sign = userSign(toSingleLine(text));
  const { signs } = loadSettings(root, {}, root);
  if (!editInPlace(resolve(root, signs), (bytes) => appendSigns(bytes, [sign]))) {
    throw new UserError(`${signs} keeps changing`, 'Close what writes to it, then try again.');
  }
  return `That sign is in ${signs}, and every attempt of the next run gets it.`;
}
