import type { Runner } from '../command/runners.js';
import { NodeSpecParser } from './node-spec.js';
import type { OutputParser } from './run.js';
import { TapParser } from './tap.js';

/** Each format, with the runners that print it. */
const FORMATS: [new () => OutputParser, Runner[]][] = [
  [TapParser, ['tap', 'node:test']],
  [NodeSpecParser, ['node:test']],
];

/** Parsers for what these runners print, or for every format when the runners are not known. */
export function parsersFor(runners: ReadonlySet<Runner> | undefined): OutputParser[] {
  return FORMATS.filter(([, printers]) => !runners || printers.some((runner) => runners.has(runner))).map(
    ([Format]) => new Format(),
  );
}
