import { resolve } from 'node:path';
import { messageOf } from '../../base/user-error.js';
import type { RunContext } from '../context.js';
import { hasSpecsFolder } from '../plan/specs.js';
import { watchFiles } from './file-watcher.js';
import { settingsReloader } from './settings.js';

interface Reactions {
  onPlan(): void;
  onSpecs(): void;
  /** Runs a step so that its failure stops the run. */
  runStep(step: () => void): void;
}

/** Watches the person's plan, settings and specs. Signs need no watching: every prompt reads them afresh. */
export function followEdits(
  context: RunContext,
  { onPlan, onSpecs, runStep: guard }: Reactions,
): { close(): Promise<void> } {
  const { repository, planFiles, settings, recorder } = context;
  const { root } = repository;
  const reloadSettings = settingsReloader(context);
  const folders = planFiles.plan === '' ? [] : [...new Set([root, planFiles.checkout ?? root])];
  const groups = [
    { paths: folders.map((folder) => resolve(folder, planFiles.plan)), onChange: onPlan },
    { paths: [settings.file], onChange: () => guard(reloadSettings) },
    { paths: hasSpecsFolder(settings) ? [resolve(root, settings.specs)] : [], onChange: onSpecs },
  ];
  return watchFiles(root, groups, (error) =>
    guard(() => recorder.warn(`Edits may go unnoticed: ${messageOf(error)}`)),
  );
}
