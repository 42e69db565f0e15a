import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.toolchain.ts'],
    testTimeout: 600_000,
    maxWorkers: 2,
  },
});
