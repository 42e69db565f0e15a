#!/usr/bin/env node
import { existsSync } from 'node:fs';

const entry = new URL('../dist/cli/main.js', import.meta.url);
if (!hasWorkingFolder()) {
  console.error(
    "supervise: the current folder no longer exists\nChange to your project's folder, then run the same command.",
  );
  process.exitCode = 2;
} else if (existsSync(entry)) {
  await import(entry);
} else {
  console.error('supervise is not built yet. In its folder, run: npm install && npm run build');
  process.exitCode = 2;
}

/** Some packages ask for it as they load. */
function hasWorkingFolder() {
  try {
    return Boolean(process.cwd());
  } catch {
    return false;
  }
}
