import type { Recorded } from '../../core/events.js';
import type { ItemStatus } from '../../core/plan/state.js';
import type { RunStatus } from '../../core/views/explain.js';
import type { Tone } from './line.js';

/** What needs the user comes first. */
export const STATUS_STYLES: Record<ItemStatus, [mark: string, Tone]> = {
  parked: ['!', 'warn'],
  running: ['●', 'accent'],
  queued: ['◆', 'accent'],
  waiting: ['○', 'plain'],
  skipped: ['-', 'faint'],
  landed: ['✓', 'good'],
};

export const RUN_TONES: Record<RunStatus, Tone> = {
  pursuing: 'accent',
  paused: 'warn',
  achieved: 'good',
  unmet: 'bad',
  'budget-limited': 'warn',
  stopped: 'warn',
};

export function logTone(line: string): Tone {
  if (/^[>$] /.test(line)) return 'accent';
  if (/^ {0,2}! /.test(line)) return 'bad';
  return line.startsWith('  | ') ? 'faint' : 'plain';
}

export function diffTone(line: string): Tone {
  if (line.startsWith('diff ')) return 'strong';
  if (/^(?:index |\+\+\+ |--- |new file|deleted file)/.test(line)) return 'faint';
  if (line.startsWith('@@')) return 'accent';
  if (line.startsWith('+')) return 'good';
  return line.startsWith('-') ? 'bad' : 'plain';
}

export function eventTone(event: Recorded): Tone {
  if (event.type === 'landed') return 'good';
  const isBad =
    [
      'item-parked',
      'entry-refused',
      'gate-flaky',
      'outage-started',
      'agent-down',
      'tests-vanished',
      'watchdog-fired',
    ].includes(event.type) ||
    (event.type === 'gate-ended' && event.result.verdict === 'red') ||
    (event.type === 'notice' && event.level === 'warning') ||
    (event.type === 'attempt-ended' && 'evidence' in event.outcome);
  return isBad ? 'bad' : 'plain';
}
