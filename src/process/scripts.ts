import { assetPath } from '../base/asset-path.js';

export const SH = '/bin/sh';
export const SCRIPTS_FOLDER = assetPath('src/process/sh');

/** The command line that runs one of this layer's shell scripts. */
export function script(name: 'job' | 'slot' | 'hold' | 'kill-own', ...args: string[]): string[] {
  return [SH, `${SCRIPTS_FOLDER}/${name}.sh`, ...args];
}
