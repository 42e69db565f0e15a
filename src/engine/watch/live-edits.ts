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

/** Watches the user's plan, settings and specs. Signs need no watching: every prompt reads them afresh. */
export function followEdits(
  context: RunContext,
  { onPlan, onSpecs, runStep }: Reactions,
): { close(): Promise<void> } {
  const { repository, planFiles, settings, recorder } = context;
  const { root } = repository;
  const reloadSettings = settingsReloader(context);
  const groups = [
    { paths: [settings.file], onChange: () => runStep(reloadSettings) },
    { paths: hasSpecsFolder(settings) ? [resolve(root, settings.specs)] : [], onChange: onSpecs },
  ];
  const onError = (error: unknown): void =>
    runStep(() => recorder.warn(`Edits may go unnoticed: ${messageOf(error)}`));
  const watchers = [
    planFiles.source.watch({ checkout: planFiles.checkout }, onPlan, onError),
    watchFiles(root, groups, onError),
  ];
  return { close: async () => void (await Promise.all(watchers.map((watcher) => watcher.close()))) };
}
