import { join } from 'node:path';
import { z } from 'zod';
import { shellQuote } from '../../base/text.js';
import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, namesIn, projectFile } from './project-file.js';

const ENABLES_TESTS = /^[^#\n]*\b(enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
/** An option that leaves the tests out unless it is turned on. */
const TESTS_OFF =
  /^\s*option\s*\(\s*((?:[A-Z\d]+_)?(?:(?:BUILD|ENABLE|WITH)_(?:\w+_)?)?TEST(?:S|ING)?)\s+"[^"]*"\s*(?:OFF\s*)?\)/gim;

const presetList = z
  .array(
    z.object({ name: z.string(), configurePreset: z.string().optional(), hidden: z.boolean().optional() }),
  )
  .catch([]);
const presetsSchema = z.object({ buildPresets: presetList, testPresets: presetList });

export function cmakeProject(folder: string): Ecosystem | undefined {
  const lists = projectFile(folder, 'CMakeLists.txt');
  if (lists === undefined) return undefined;
  return { name: 'cmake', gates: presetGates(folder) ?? plainGates(folder, lists) };
}

function plainGates(folder: string, lists: string): GateEntry[] {
  // A `build` folder that CMake did not make holds the project's own files.
  const isTaken = namesIn(join(folder, 'build')).length > 0 && !hasFile(folder, 'build/CMakeCache.txt');
  const output = isTaken ? 'cmake-build' : 'build';
  const options = [...lists.matchAll(TESTS_OFF)].map(([, name]) => ` -D${name}=ON`).join('');
  const build = `cmake -S . -B ${output}${options} && cmake --build ${output}`;
  const testFolder = [
    ...(ENABLES_TESTS.test(lists) ? [output] : []),
    ...['test', 'tests']
      .filter((name) => ENABLES_TESTS.test(projectFile(folder, `${name}/CMakeLists.txt`) ?? ''))
      .map((name) => `${output}/${name}`),
  ][0];
  const test = `ctest --test-dir ${testFolder} --output-on-failure --no-tests=error`;
  return [
    { name: 'cmake', run: build, slot: 'build' },
    ...(testFolder ? [{ name: 'ctest', run: test, slot: 'test' }] : []),
  ];
}

/** Presets decide only where one is plainly the everyday choice. */
function presetGates(folder: string): GateEntry[] | undefined {
  const { buildPresets, testPresets } = readPresets(folder);
  const shown = testPresets.filter(({ hidden }) => !hidden);
  const test = shown.length === 1 ? shown[0] : shown.find(({ name }) => /^(default|dev)$/.test(name));
  const configure = test?.configurePreset;
  const build = buildPresets.find(({ configurePreset, hidden }) => configurePreset === configure && !hidden);
  if (!test || !configure || !build) return undefined;
  const run = `cmake --preset ${shellQuote(configure)} && cmake --build --preset ${shellQuote(build.name)}`;
  return [
    { name: 'cmake', run, slot: 'build' },
    { name: 'ctest', run: `ctest --preset ${shellQuote(test.name)} --output-on-failure`, slot: 'test' },
  ];
}

function readPresets(folder: string): z.infer<typeof presetsSchema> {
  try {
    return presetsSchema.parse(JSON.parse(projectFile(folder, 'CMakePresets.json') ?? '{}'));
  } catch {
    return { buildPresets: [], testPresets: [] };
  }
}
