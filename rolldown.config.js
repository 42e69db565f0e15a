// Node takes longer to find and load hundreds of small modules than to run them. After tsc, each program's entry
// point in dist/ is replaced by a bundle of the same code. The modules stay, and tsc alone gives a working build too.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'rolldown';

const DIST = resolve(import.meta.dirname, 'dist');
// asset-path finds the package from its own location. As an entry, it is never inlined into a deeper one.
const ENTRIES = [
  'cli/main',
  'cli/background/main',
  'checks/audit/worker',
  'checks/results/worker',
  'base/asset-path',
];

rmSync(resolve(DIST, 'chunks'), { recursive: true, force: true });

export default defineConfig({
  input: Object.fromEntries(ENTRIES.map((name) => [name, resolve(DIST, `${name}.js`)])),
  platform: 'node',
  // These find files of their own at run time, or must be loaded with NODE_ENV set.
  external: [/^(ink|react|piscina)(\/|$)/],
  resolve: { mainFields: ['module', 'main'] },
  output: { dir: DIST, chunkFileNames: 'chunks/[name]-[hash].js' },
});
