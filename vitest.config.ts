import { defineConfig } from 'vitest/config';

const ALL = ['test/**/*.test.{ts,tsx}'];

/** These run the built command many times over. The main runs of it stay in the quick suite. */
const SLOW = ['test/**/*.slow.test.ts'];

/** These mock nothing and share no fixture, so they can share a process and load each module once. */
const UNIT = ['test/{base,ci,config,core,plan,report}/**/*.test.ts'];

export default defineConfig({
  test: {
    // Tests wait on real processes. The time-out only catches a hang; it measures nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    projects: [
      { extends: true, test: { name: 'unit', include: UNIT, exclude: SLOW, isolate: false } },
      {
        extends: true,
        test: { name: 'quick', include: ALL, exclude: [...UNIT, ...SLOW, '**/node_modules'] },
      },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
  },
});
