import { appendFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ResultsReader } from '../../../src/checks/results/reader.js';
import { Checkout } from './checkout.js';

const pools = vi.hoisted(() => ({ started: 0 }));
vi.mock('piscina', async (importOriginal) => {
  const { Piscina } = await importOriginal<typeof import('piscina')>();
  class Counted extends Piscina {
    constructor(...options: ConstructorParameters<typeof Piscina>) {
      super(...options);
      pools.started += 1;
    }
  }
  return { Piscina: Counted };
});

const TAP = 'TAP version 13\nnot ok 1 - adds\n1..1\n';

function openReader(timeLimitMs?: number): ResultsReader {
  const reader = new ResultsReader(timeLimitMs);
  onTestFinished(() => reader.close());
  return reader;
}

it('starts a thread only once a gate has printed something', async () => {
  const reader = openReader();
  const project = new Checkout();
  const before = pools.started;
  expect(await reader.read(project.printed('true', ''))).toBeUndefined();
  expect(pools.started).toBe(before);

  expect(await reader.read(project.printed('tsc', 'a.ts(1,1): error TS1005\n'))).toBeUndefined();
  expect(await reader.read(project.printed('./tests', TAP))).toMatchObject({ tests: [{ name: 'adds' }] });
  expect(pools.started).toBe(before + 1);
});

it('finds the results after a line of 30 MB', async () => {
  const request = new Checkout().printed('./tests', 'x'.repeat(30e6));
  appendFileSync(request.outputFile, `\n${TAP}`);
  expect(await openReader().read(request)).toMatchObject({ counts: { failed: 1 } });
});

it('gives nothing when the time runs out, the output is gone, or it is closed', async () => {
  const request = new Checkout().printed('./tests', TAP);
  expect(await openReader(1).read(request)).toBeUndefined();

  const reader = openReader();
  expect(await reader.read({ ...request, outputFile: `${request.outputFile}.gone` })).toBeUndefined();
  await reader.close();
  expect(await reader.read(request)).toBeUndefined();
});
