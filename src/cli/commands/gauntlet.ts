import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { assetPath } from '../../base/asset-path.js';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { readGauntlet } from '../../config/gauntlet.js';
import { gapItems } from '../../core/gauntlet/items.js';
import { gauntletOf, progressOfPieces } from '../../core/gauntlet/progress.js';
import { readState } from '../../engine/control/queries.js';
import { findProjectFolder } from '../../engine/startup/project-folder.js';
import { canonical, type Paths, within } from '../../engine/storage/paths.js';
import { newPlan } from '../../plan/edit.js';
import { currentRepository } from '../current-repository.js';
import { EXIT } from '../exit-codes.js';
import type { RunFlags } from '../run/flags.js';
import { run } from './run.js';

const USUAL_PLACES = ['gauntlet.yaml', 'gauntlet.yml', 'plans/gauntlet.yaml', 'plans/gauntlet.yml'];
const EXAMPLE = assetPath('plans/gauntlet/gauntlet.yaml');

export interface GauntletFlags extends RunFlags {
  gaps?: boolean;
}

export async function gauntlet(
  typed: string | undefined,
  { gaps, ...flags }: GauntletFlags,
): Promise<number> {
  const { repository, paths } = await currentRepository();
  if (gaps) return printGaps(paths, typed);
  const folder = join(repository.root, findProjectFolder(repository.root, process.cwd(), flags));
  const path = canonical(typed === undefined ? usualFile([folder, repository.root]) : resolve(typed));
  const read = readGauntlet(path, oneLine(typed ?? relative(process.cwd(), path)));
  return run({ ...flags, mission: { ...read, file: within(repository.root, path) ?? path } });
}

function usualFile(folders: string[]): string {
  const filesIn = (folder: string): string[] =>
    USUAL_PLACES.filter((place) => existsSync(join(folder, place)));
  const folder = folders.find((each) => filesIn(each).length > 0);
  const [file, other] = folder === undefined ? [] : filesIn(folder);
  if (other) throw new UserError(`found both ${file} and ${other}`, 'Name one: supervise gauntlet FILE');
  if (folder && file) return join(folder, file);
  throw new UserError(
    'found neither gauntlet.yaml nor plans/gauntlet.yaml',
    `Write one, or name another: supervise gauntlet FILE. There is an example in ${EXAMPLE}`,
  );
}

function printGaps(paths: Paths, typed: string | undefined): number {
  if (typed !== undefined)
    throw new UserError(
      '--gaps takes no file',
      'It prints the plan: supervise gauntlet --gaps > plans/gaps.md',
    );
  const state = readState(paths);
  if (!state || !gauntletOf(state))
    throw new UserError('the last run here was not a gauntlet', 'Run one first: supervise gauntlet');
  process.stdout.write(newPlan(progressOfPieces(state).flatMap(gapItems), 'Gaps that the gauntlet found'));
  return EXIT.achieved;
}
