import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { oneLine, plural, stripControlCodes } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { requireGates } from '../../config/settings.js';
import { fold } from '../../core/fold.js';
import type { Reverts } from '../../core/repair/events.js';
import { openReset } from '../../core/repair/queries.js';
import { whyTargetIsBlocked } from '../../core/run/blockers.js';
import { type Command, handleCommand } from '../../core/run/commands.js';
import type { State } from '../../core/state.js';
import { lockHolder } from '../../engine/control/lock.js';
import { sendCommand } from '../../engine/control/socket.js';
import { readJournal } from '../../engine/journal/journal.js';
import { inspectRun } from '../../engine/startup/inspect.js';
import { openProject, requireSoundRepository } from '../../engine/startup/project.js';
import type { Paths } from '../../engine/storage/paths.js';
import { readLine, readTags, unrevertedLandings } from '../../git/green-line.js';
import { readAuthorship } from '../../git/preflight.js';
import { TAG_PREFIX } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { inheritedEnvironment } from '../../process/environment.js';
import { shortId } from '../../report/figures.js';
import { currentRepository, noRun } from '../current-repository.js';
import { EXIT } from '../exit-codes.js';
import { plainDisplay } from '../run/display.js';
import { serve } from '../run/foreground.js';
import { askLetter } from '../terminal/confirm.js';
import { hasTerminal } from '../terminal/load-tui.js';
import { reachableHolder } from './control.js';

const POLL_MS = 200;

export async function reset(tag: string | undefined, { yes }: { yes?: boolean }): Promise<number> {
  const { repository, paths } = await currentRepository();
  const state = fold(readJournal(paths.journal).events);
  if (!state) throw noRun();
  const isGoingOn = await isUnfinished(repository, state, tag);
  if (isGoingOn) console.log('Going on with the reset that was begun before.');
  const command = isGoingOn ? undefined : await propose(repository, state, tag, yes);
  if (!isGoingOn && !command) return EXIT.achieved;

  const holder = await reachableHolder(paths);
  if (holder?.socket === undefined) await runResetOnly(state, command);
  else {
    if (command) await sendCommand(holder.socket, command);
    console.log('Waiting for the run to gate and land it…');
    await awaitLanding(paths);
  }
  return outcome(fold(readJournal(paths.journal).events) ?? state);
}

/** Lists what would be reverted. Returns the command for it, unless that is nothing or the person declines. */
async function propose(
  repository: Repository,
  state: State,
  tag: string | undefined,
  yes = false,
): Promise<Command | undefined> {
  const { name, reverts } = await (tag === undefined
    ? lastLanding(repository, state)
    : since(repository, state, tag));
  if (reverts.length === 0) return void console.log(`The fleet has landed nothing since ${oneLine(name)}.`);
  console.log(
    `Going back to ${oneLine(name)} reverts ${plural(reverts.length, 'commit')} of the fleet's. Yours stay.`,
  );
  for (const { item, commit } of reverts)
    console.log(
      `  ${shortId(commit)}  ${oneLine(`${item}: ${state.plan.items.get(item)?.item.title ?? ''}`, 100)}`,
    );
  if (!yes && !hasTerminal())
    throw new UserError('there is no terminal to ask on, so nothing was changed', 'To go ahead, add --yes.');
  if (!yes && (await askLetter('Revert them, and reopen their items? [y/N]')) !== 'y')
    return void console.log('Nothing was changed.');
  return { name: 'reset', reverts, reason: `a person reset the work to ${name}` };
}

/** Whether this asks again for a reset that has yet to land, or to reach the person's files. */
async function isUnfinished(repository: Repository, state: State, tag: string | undefined): Promise<boolean> {
  const earlier = openReset(state);
  if (!earlier && !owesUnticks(state)) return false;
  if (tag === undefined) return true;
  const { reverts } = await since(repository, state, tag);
  if (!earlier) return reverts.length === 0;
  if (isDeepStrictEqual(earlier.reset?.reverts, reverts)) return true;
  throw new UserError(
    `another reset has yet to land: ${oneLine(earlier.item.title)}`,
    `Finish it with: supervise reset. Or drop it with: supervise skip ${earlier.item.id}`,
  );
}

function owesUnticks({ plan }: State): boolean {
  return [...plan.changes.values()].some(({ untick }) => untick.length > 0);
}

async function since(
  repository: Repository,
  { line }: State,
  tag: string,
): Promise<{ name: string; reverts: Reverts }> {
  const name = /^(green-)?\d+$/.test(tag) && tag.length < 12 ? TAG_PREFIX + tag.replace('green-', '') : tag;
  const commit = await repository.git.commitOf(name);
  if (commit === undefined || !(await repository.git.isAncestor(commit, line.commit))) {
    throw new UserError(
      `${oneLine(tag)} is not a point on the green line`,
      `List them with: git for-each-ref 'refs/**/${TAG_PREFIX}*'`,
    );
  }
  return { name, reverts: unrevertedLandings(await readLine(repository, commit, line.commit)).reverse() };
}

/** The newest tag that has landings after it, or else the start of the run. */
async function lastLanding(
  repository: Repository,
  state: State,
): Promise<{ name: string; reverts: Reverts }> {
  for (const number of (await readTags(repository)).reverse()) {
    const found = await since(repository, state, TAG_PREFIX + number).catch(() => undefined);
    if (found?.reverts.length) return found;
  }
  return { ...(await since(repository, state, state.run.base)), name: 'the start of the run' };
}

/** With no run alive, a supervisor is started that gates and lands the reset, and nothing else. */
async function runResetOnly(state: State, command: Command | undefined): Promise<void> {
  const flags = { ...state.run.gateFlags, plan: undefined, target: state.target.name, push: false as const };
  const request = { cwd: process.cwd(), env: inheritedEnvironment(), flags, isNew: false };
  const opened = await openProject(request);
  const project = { ...opened, settings: { ...opened.settings, plan: undefined } };
  await requireSoundRepository(project.repository);
  requireGates(project.settings, flags);
  const [inputs, authorship] = await Promise.all([
    inspectRun(project, request, true),
    readAuthorship(project.repository),
  ]);
  await serve(
    { flags: {}, request, project, inputs, authorship, hasNothingToDo: false },
    {
      ...plainDisplay,
      open: (recorder, earlier) => plainDisplay.open(recorder, earlier, []),
      close: () => {},
    },
    {
      attended: false,
      isResetOnly: true,
      carryOver: (now) => [
        ...(now.run.paused ? handleCommand(now, { name: 'resume' }).events : []),
        ...(command ? handleCommand(now, command).events : []),
      ],
    },
  );
}

async function awaitLanding(paths: Paths): Promise<void> {
  for (; lockHolder(paths.store); await sleep(POLL_MS)) {
    const state = fold(readJournal(paths.journal).events);
    const pending = state && openReset(state);
    if (!state || state.run.paused || pending?.status === 'parked') return;
    if (!pending && (whyTargetIsBlocked(state) || !owesUnticks(state))) return;
  }
}

function outcome(state: State): number {
  const pending = openReset(state);
  if (!pending && state.plan.items.has(state.repair.resetItem ?? '')) {
    console.log('The reset was skipped, and nothing was reverted.');
    return EXIT.unmet;
  }
  if (!pending) {
    const blocker = whyTargetIsBlocked(state);
    const advice = blocker && stripControlCodes(`\nBut ${blocker.reason}\n${blocker.remedy ?? ''}`.trimEnd());
    console.log(`The reset has landed, and its items are open again.${advice ?? ''}`);
    return blocker ? EXIT.unmet : EXIT.achieved;
  }
  const why = pending.parked?.reason ?? state.run.paused ?? state.run.ended?.reason ?? 'the run stopped';
  const next = pending.conflict
    ? `supervise resolve ${pending.item.id}, then supervise reset`
    : `supervise skip ${pending.item.id}, to drop it`;
  console.log(
    stripControlCodes(
      `The reset has not landed: ${why}\nNext: ${pending.parked ? next : 'it lands when the run goes on'}`,
    ),
  );
  return EXIT.unmet;
}
