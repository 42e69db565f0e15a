import { shellQuote } from '../../base/text.js';
import { unshimmedSlotFor } from './rules.js';

/** Stays outside the slot's shell, because an agent's own shell keeps its folder from one call to the next. */
const LEADING_CD = /^(?:\s*cd +(?:[\w./-]+|'[^']*'|"[^"$`\\]*") *&&\s*)?/;

/**
 * The line to run in place of one that starts a heavy program by path. The line is wrapped whole and never
 * edited, so a misreading cannot change what it does.
 */
export function underSlot(line: string, heavy: Record<string, string[]>, shell: string): string | undefined {
  const slot = unshimmedSlotFor(line, heavy);
  if (slot === undefined) return undefined;
  const cd = LEADING_CD.exec(line)?.[0] ?? '';
  return `${cd}supervise slot ${slot} -- ${shell} -c ${shellQuote(line.slice(cd.length))}`;
}
