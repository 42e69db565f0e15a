import { assetPath } from '../base/asset-path.js';

/** The command line that starts this program. */
export const SELF: [string, string] = [process.execPath, assetPath('bin/supervise.js')];
