import type { GateEntry } from '../schema.js';
import { projectFile } from './project-file.js';

/** Only targets known to be checks: the default one may do anything, such as deploy. */
export function makeGates(folder: string): GateEntry[] {
  const makefile = ['GNUmakefile', 'makefile', 'Makefile']
    .map((name) => projectFile(folder, name))
    .find(Boolean);
  const rules = [...(makefile ?? '').matchAll(/^(\w[^:=#\n]*):(?!:*=)/gm)];
  const targets = rules.flatMap(([, names = '']) => names.split(/\s+/));
  const test = ['test', 'check'].find((target) => targets.includes(target));
  return [
    ...(targets.includes('lint') ? [{ run: 'make lint', slot: 'build' }] : []),
    ...(test ? [{ run: `make ${test}`, slot: 'test' }] : []),
  ];
}
