import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listOf } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { requireWorkers, type Settings } from '../../config/settings.js';
import type { RunContext } from '../context.js';

/** What may change under running attempts without making their results mean something else. */
const LIVE = ['limits', 'workers', 'batch', 'slots', 'drift', 'conflicts'] as const;
const FIXED = [
  'agent',
  'agents',
  'fallback',
  'escalate',
  'roles',
  'gates',
  'precheck',
  'knownFailures',
  'copy',
  'services',
  'heavy',
  'protect',
  'allow',
  'goal',
  'regression',
  'isolation',
  'temporal',
  'tags',
] as const;

/** Returns what to call when the settings file changes. A file that does not read keeps the last good one in force. */
export function settingsReloader(context: RunContext): () => void {
  const { settings, recorder, launcher } = context;
  const file = basename(settings.file);
  let last: Settings = { ...settings };
  return () => {
    let now: Settings;
    try {
      now = context.loadSettings();
      requireWorkers({ ...now, temporal: settings.temporal });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      recorder.warn(`Keeping the last good settings: ${error.problem}`);
      return;
    }
    const differs = (key: keyof Settings): boolean => !isDeepStrictEqual(now[key], last[key]);
    const live = LIVE.filter(differs);
    // Detected gates, like the set-up and `keep`, follow the project's files, which the fleet itself changes.
    const fixed = FIXED.filter((key) => differs(key) && (key !== 'gates' || now.gatesFrom === 'settings'));
    last = now;
    if (fixed.length > 0)
      recorder.warn(`${file}: the change to ${listOf(fixed, 10)} takes effect when the run is next started`);
    if (live.length === 0) return;

    Object.assign(settings, Object.fromEntries(live.map((key) => [key, now[key]])));
    if (live.includes('slots')) launcher.resizeSlots(settings.slots);
    // `supervise scale` stands until the file's own number changes.
    const workers = live.includes('workers') ? settings.workers : recorder.state.policy.workers;
    recorder.record({ type: 'rules-changed', rules: { ...context.policy(), workers } });
    recorder.inform(`${file}: ${listOf(live, 10)} reloaded`);
  };
}
