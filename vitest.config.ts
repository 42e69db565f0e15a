import { defineConfig } from 'vitest/config';

const ALL = ['test/**/*.test.{ts,tsx}'];

/** These run the built command many times over. The main runs of it stay in the quick suite. */
const SLOW = [
  'test/{chaos,released,replay}/*.test.ts',
  'test/fleet/{exact-work,job-git,own-checkout,setup}.test.ts',
  'test/fleet/{push,pull-request}.test.ts',
  'test/tui/{conflict,demo,detach,keys,viewers}.test.ts',
  'test/fleet/{budgets,conflicts,control,crashes,drift,formats,gauntlet,goal,live-edits,loop}.test.ts',
  'test/fleet/{agent-failures,first-run,notify,report,reset,self-killing,status-cache,watchdog}.test.ts',
];

export default defineConfig({
  test: {
    // Tests wait on real processes. The time-out only catches a hang; it measures nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    projects: [
      { extends: true, test: { name: 'quick', include: ALL, exclude: [...SLOW, '**/node_modules'] } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
  },
});
