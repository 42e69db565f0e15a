import { itemFromText } from '../../core/owner/commands.js';
import type { RunFlags } from '../run/flags.js';
import { run } from './run.js';

export function doTask(words: string, flags: RunFlags): Promise<number> {
  const text = words.trim();
  // Refuses a text that makes no item before anything starts.
  itemFromText(text, new Set());
  return run({ ...flags, mission: { kind: 'task', text } });
}
