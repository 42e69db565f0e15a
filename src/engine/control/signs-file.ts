import { resolve } from 'node:path';
import { toSingleLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { loadSettings } from '../../config/settings.js';
import { userSign } from '../../core/run/commands.js';
import { appendSigns } from '../../plan/signs.js';
import { findProjectFolder } from '../startup/project-folder.js';
import { editInPlace } from '../storage/files.js';

/** The top of the checkout that a command was typed in, and the folder. */
export interface Place {
  root: string;
  cwd: string;
}

/** Between runs there is no journal that the next run will read, so the sign goes straight into the file. */
export function writeSign({ root, cwd }: Place, text: string): string {
  const sign = userSign(toSingleLine(text));
  const { signs } = loadSettings(root, {}, cwd, findProjectFolder(root, cwd));
  if (!editInPlace(resolve(root, signs), (bytes) => appendSigns(bytes, [sign]))) {
    throw new UserError(`${signs} keeps changing`, 'Close what writes to it, then try again.');
  }
  return `That sign is in ${signs}, and every attempt of the next run gets it.`;
}
