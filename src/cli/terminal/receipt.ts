import type { Receipt } from '../../engine/control/client.js';

export function describeReceipt({ deliveredTo, reply }: Receipt): string {
  return deliveredTo === 'journal' ? `${reply} To go on, run: supervise` : reply;
}
