import { posix } from 'node:path';
import { shellQuote } from '../../base/text.js';
import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, projectFile } from './project-file.js';

export function goGates(folder: string): GateEntry[] {
  return hasFile(folder, 'go.mod') ? gatesFor('./...') : [];
}

/** `./...` stops at a module's border, so each module of a `go.work` is named. */
export function goProject(folder: string): Ecosystem | undefined {
  const modules = [...(projectFile(folder, 'go.work') ?? '').matchAll(/^(?:use)?[ \t]*(\.[\w./-]*)[ \t]*$/gm)]
    .map(([, path = '']) => path)
    .filter((path) => !path.startsWith('..') && hasFile(folder, `${path}/go.mod`))
    .map((path) => shellQuote(`./${posix.join(path, '...')}`));
  const gates = modules.length > 0 ? gatesFor(modules.join(' ')) : goGates(folder);
  return gates.length > 0 ? { name: 'go', gates } : undefined;
}

function gatesFor(packages: string): GateEntry[] {
  return [
    { name: 'go vet', run: `go vet ${packages}`, slot: 'build' },
    { name: 'go test', run: `go test ${packages}`, slot: 'test' },
  ];
}
