import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { apply } from '../../../src/core/fold.js';
import { landedAmendments } from '../../../src/core/plan/amendments.js';
import { planReadEvents } from '../../../src/core/plan/revision.js';
import { PlanFiles } from '../../../src/engine/plan/plan-files.js';
import { editPlan } from '../../../src/plan/edit.js';
import { readPlan } from '../../../src/plan/read.js';
import { item, Run } from '../../core/harness.js';
import { SAMPLES } from '../../plan/samples.js';
import { SAVED } from '../../plan/saved.js';

const CONTEXT = { env: {}, warn: () => {} };
const steps = fc.array(
  fc.tuple(fc.constantFrom('land', 'land', 'write', 'write', 'read', 'tick', 'add', 'undo'), fc.nat()),
  { minLength: 12, maxLength: 16 },
);

test.each(Object.entries(SAMPLES))(
  "%s: amid landings and a person's edits, what is read and written is what a new parse gives",
  async (name, { text }) => {
    const root = mkdtempSync(join(tmpdir(), 'supervise-test-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const plan = name.startsWith('ralphy') ? 'tasks.yaml' : 'plan';
    const path = join(root, plan);
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(SAVED)),
      steps,
      async (save, series) => {
        const versions = [save(text)];
        writeFileSync(path, versions[0]);
        const planFiles = new PlanFiles({ root }, plan, 'SIGNS.md');
        const { state } = new Run([], { workers: 0 });
        const read = async (): Promise<void> => {
          for (const event of planFiles.compare(state, await planFiles.read(undefined, state)))
            apply(state, { ...event, at: 0 });
          const { items, declaresOrder } = readPlan(readFileSync(path), plan);
          // A tick also clears `skipped`, which no longer matters once the item has landed.
          const unseen = planReadEvents(state, items, declaresOrder).flatMap(({ changed }) => changed);
          expect(unseen.filter(({ id }) => !state.plan.items.get(id)?.landed)).toEqual([]);
          const listed = [...state.plan.items.values()].filter(({ isListed }) => isListed);
          expect(listed.map(({ item }) => item.id)).toEqual(items.map(({ id }) => id));
        };
        await read();

        for (const [step, choice] of series) {
          const before = readFileSync(path);
          const chosen = [...state.plan.backlog][choice % state.plan.backlog.size]?.item;
          if (step === 'land' && chosen) {
            const items = [{ item: chosen.id, commit: 'c' }];
            apply(state, { type: 'landed', at: 0, landing: { point: state.line, entries: [], items } });
          } else if (step === 'write') {
            await planFiles.writeBack(undefined, landedAmendments(state), CONTEXT);
            const tick = [...state.plan.items.values()].flatMap(({ item, landed }) => (landed ? item : []));
            expect(Buffer.compare(readFileSync(path), editPlan(before, plan, { tick }))).toBe(0);
          } else if (step === 'read') await read();
          else if (step === 'undo') writeFileSync(path, versions[choice % versions.length]);
          else if (step === 'add')
            writeFileSync(path, editPlan(before, plan, { add: [item(`new${choice}`)] }));
          else if (chosen) writeFileSync(path, editPlan(before, plan, { tick: [chosen] }));
          versions.push(readFileSync(path));
        }
        await read();
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 8 });
  },
);
