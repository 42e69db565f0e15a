import type { TestRunner } from '../command/runners.js';
import { CargoParser } from './cargo.js';
import { CtestParser } from './ctest.js';
import { GoParser } from './go.js';
import { JestParser } from './jest.js';
import { MinitestParser } from './minitest.js';
import { MochaParser } from './mocha.js';
import { NodeSpecParser } from './node-spec.js';
import { PhpunitParser } from './phpunit.js';
import { PytestParser } from './pytest.js';
import { RspecParser } from './rspec.js';
import type { OutputParser } from './run.js';
import { TapParser } from './tap.js';
import { UnittestParser } from './unittest.js';
import { VitestParser } from './vitest.js';

/** Each format, with the runners that print it. */
const FORMATS: [new () => OutputParser, TestRunner[]][] = [
  [TapParser, ['tap', 'node:test']],
  [NodeSpecParser, ['node:test']],
  [VitestParser, ['vitest']],
  [JestParser, ['jest']],
  [MochaParser, ['mocha']],
  [PytestParser, ['pytest']],
  [UnittestParser, ['unittest']],
  [RspecParser, ['rspec']],
  [MinitestParser, ['minitest']],
  [PhpunitParser, ['phpunit']],
  [GoParser, ['go']],
  [CargoParser, ['cargo']],
  [CtestParser, ['ctest']],
];

/** Parsers for what these runners print, or for every format when the runners are not known. */
export function parsersFor(runners: ReadonlySet<TestRunner> | undefined): OutputParser[] {
  return FORMATS.filter(([, printers]) => !runners || printers.some((runner) => runners.has(runner))).map(
    ([Format]) => new Format(),
  );
}
