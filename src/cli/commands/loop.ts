import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { checked } from '../../config/flags.js';
import { count, durationMs, text } from '../../config/values.js';
import { canonical } from '../../engine/storage/paths.js';
import type { RunFlags } from '../run/flags.js';
import { run } from './run.js';

const MAX_PROMPT_BYTES = 2 * 1024 * 1024;

export interface LoopFlags extends RunFlags {
  promise: string;
  patience: string;
  every?: string;
}

export function loop(file: string, { promise, patience, every, ...flags }: LoopFlags): Promise<number> {
  const prompt = canonical(resolve(file));
  const stats = statSync(prompt, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_PROMPT_BYTES) {
    const fault = stats?.isFile() ? (stats.size === 0 ? 'is empty' : 'is over 2 MB') : 'is not a file';
    throw new UserError(
      `the prompt ${oneLine(file)} ${fault}`,
      'Name the file that your loop feeds to the agent, such as PROMPT.md.',
    );
  }
  return run({
    ...flags,
    mission: {
      kind: 'loop',
      prompt,
      promise: checked('--promise', text('some words'), promise),
      patience: checked('--patience', count(1), patience),
      everyMs: checked('--every', durationMs().optional(), every),
    },
  });
}
