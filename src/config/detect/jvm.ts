import { accessSync, constants } from 'node:fs';
import { join, relative } from 'node:path';
import type { Ecosystem } from './ecosystem.js';
import { foldersAbove, hasFile } from './project-file.js';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

export function jvmProject(folder: string): Ecosystem | undefined {
  if (hasFile(folder, 'pom.xml')) {
    // `install` would put the project in a local repository that all worktrees share.
    const run = `${wrapper(folder, 'mvnw') ?? 'mvn'} -B verify`;
    return { name: 'jvm', gates: [{ name: 'maven', run, slot: 'test' }] };
  }
  if (!hasFile(folder, ...GRADLE_FILES)) return undefined;
  // A daemon would be ended with the gate anyway, perhaps while another worktree's gate is using it.
  const run = `${wrapper(folder, 'gradlew') ?? 'gradle'} check --no-daemon`;
  return { name: 'jvm', gates: [{ name: 'gradle', run, slot: 'test' }] };
}

/** The project's own launcher, which pins the tool's version. */
function wrapper(folder: string, name: string): string | undefined {
  const home = [folder, ...foldersAbove(folder)].find((each) => hasFile(each, name));
  if (home === undefined) return undefined;
  const path = `${relative(folder, home) || '.'}/${name}`;
  try {
    accessSync(join(home, name), constants.X_OK);
    return path;
  } catch {
    return `sh ${path}`;
  }
}
