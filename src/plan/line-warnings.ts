import { oneLine } from '../base/text.js';
import { fileAndLine } from './format.js';

const NUMBERS_IN_A_WARNING = 30;

/**
 * Warnings that say `problem` of each of these lines. The first `quoted` get one each, which quotes the line. The
 * others are named by number.
 */
export function lineWarnings(
  lines: string[],
  found: number[],
  problem: string,
  path: string,
  quoted = 20,
): string[] {
  const warnings: string[] = [];
  for (let at = 0; at < found.length; ) {
    const [line = 0, ...more] = found.slice(
      at,
      at + (warnings.length + 1 < quoted ? 1 : NUMBERS_IN_A_WARNING),
    );
    const others = ` The same goes for ${more.length === 1 ? 'line' : 'lines'} ${more.map((other) => other + 1).join(', ')}.`;
    const text = oneLine(lines[line]?.slice(0, 1000) ?? '', 60);
    warnings.push(`${fileAndLine(path, line)}: "${text}" ${problem}${more.length > 0 ? others : ''}`);
    at += more.length + 1;
  }
  return warnings;
}
