import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { UserError } from '../../../src/base/user-error.js';
import type { Command } from '../../../src/core/run/commands.js';
import { NOTHING_LIVE } from '../../../src/core/views/live.js';
import {
  dropGoal,
  requestStop,
  sendNow,
  sendOrJournal,
  submitSign,
} from '../../../src/engine/control/client.js';
import { restarterFolder } from '../../../src/engine/control/liveness.js';
import { acquireLock, lockHolder } from '../../../src/engine/control/lock.js';
import { requireState } from '../../../src/engine/control/queries.js';
import { serveControl } from '../../../src/engine/control/socket.js';
import { type Paths, pathsFor } from '../../../src/engine/storage/paths.js';
import { identify } from '../../../src/process/identity.js';
import { scratchFolder } from '../../agents/harness.js';
import { Journal } from '../../report/journal.js';

// A fleet's agent may be running these tests.
beforeEach(() => {
  vi.stubEnv('SUPERVISE_ROLE', undefined);
  return () => void vi.unstubAllEnvs();
});

const underWay = () => new Journal(['a', 'b']).add('item-skipped', { item: 'b' });

function withGoal() {
  const journal = new Journal([]);
  journal.events[0].mission = { kind: 'goal', text: 'Make it fast', protect: [] };
  return journal;
}

/** A repository's store, with this journal in it or with no run yet. */
function storeWith(journal?: Journal) {
  const root = scratchFolder();
  const paths = pathsFor(join(root, '.git'), { XDG_STATE_HOME: join(root, 'state') });
  if (journal) {
    mkdirSync(paths.store, { recursive: true });
    writeFileSync(paths.journal, journal.events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  }
  return { root, paths, journalText: () => readFileSync(paths.journal, 'utf8') };
}

/** Holds the run's lock and answers on its socket, as a supervisor does. `stop` releases the lock. */
async function liveSupervisor(paths: Paths, reply = (command: Command) => `Did ${command.name}.`) {
  const received: Command[] = [];
  const lock = acquireLock(paths.store);
  const server = await serveControl({
    handleCommand(command) {
      received.push(command);
      if (command.name === 'stop') setTimeout(() => lock.release(), 100);
      return reply(command);
    },
    readPlan: async () => {},
    liveState: () => NOTHING_LIVE,
  });
  onTestFinished(() => server.close());
  lock.advertise(server.path);
  return received;
}

/** A process that holds the restarter's lock, as between two engines. */
async function restarterWithoutEngine(paths: Paths) {
  const child = spawn('sleep', ['60'], { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'spawn');
  const holder = { pid: child.pid, identity: identify(child.pid), since: 0, cwd: '/' };
  mkdirSync(restarterFolder(paths), { recursive: true });
  writeFileSync(join(restarterFolder(paths), '1.lock'), JSON.stringify(holder));
  return { pid: child.pid, signal: once(child, 'exit').then(([, signal]) => signal) };
}

describe('sendOrJournal', () => {
  test('goes to the live supervisor, and leaves the journal to it', async () => {
    const { paths, journalText } = storeWith(underWay());
    const before = journalText();
    const received = await liveSupervisor(paths);

    const receipt = await sendOrJournal(paths, { name: 'skip', item: 'a' });
    expect(receipt).toEqual({ deliveredTo: 'supervisor', reply: 'Did skip.' });
    expect(received).toEqual([{ name: 'skip', item: 'a' }]);
    expect(journalText()).toBe(before);
  });

  test("throws the supervisor's refusal with its remedy", async () => {
    const { paths } = storeWith(underWay());
    await liveSupervisor(paths, () => {
      throw new UserError('a is landed', 'Pick another.');
    });

    await expect(sendOrJournal(paths, { name: 'skip', item: 'a' })).rejects.toMatchObject({
      problem: 'a is landed',
      remedy: 'Pick another.',
    });
  });

  test('journals the command with no run alive, and releases the lock', async () => {
    const { paths } = storeWith(underWay());

    const receipt = await sendOrJournal(paths, { name: 'skip', item: 'a' });
    expect(receipt).toEqual({
      deliveredTo: 'journal',
      reply: 'Skipped a. It stays open in the plan, for a later run.',
    });
    expect(requireState(paths).plan.items.get('a').status).toBe('skipped');
    expect(lockHolder(paths.store)).toBeUndefined();
  });

  test.each<[Command, string]>([
    [{ name: 'pause' }, 'no run is alive'],
    [{ name: 'skip', item: 'missing' }, 'this run has no item missing'],
  ])('with no run alive, refuses %j and changes nothing', async (command, problem) => {
    const { paths, journalText } = storeWith(underWay());
    const before = journalText();

    await expect(sendOrJournal(paths, command)).rejects.toMatchObject({ problem });
    expect(journalText()).toBe(before);
    expect(lockHolder(paths.store)).toBeUndefined();
  });

  test('creates no store in a repository that has had no run', async () => {
    const { paths } = storeWith();

    await expect(sendOrJournal(paths, { name: 'skip', item: 'a' })).rejects.toThrow('no run yet');
    expect(existsSync(paths.store)).toBe(false);
  });

  test('does not let an agent turn off an audit rule, or speak for the owner', async () => {
    const { paths } = storeWith(underWay());
    const received = await liveSupervisor(paths);
    vi.stubEnv('SUPERVISE_ROLE', 'worker');

    const retry = (allow: string[]) => sendOrJournal(paths, { name: 'retry', item: 'a', allow });
    await expect(retry(['secret'])).rejects.toThrow('an agent may not');
    const answer: Command = { name: 'answer', item: 'a', text: 'Yes' };
    await expect(sendOrJournal(paths, answer)).rejects.toThrow('an agent may not answer');
    await expect(sendNow(paths, { name: 'approve' })).rejects.toThrow('an agent may not approve');
    await retry([]);
    expect(received).toEqual([{ name: 'retry', item: 'a', allow: [] }]);
  });
});

describe('sendNow', () => {
  test('gets the reply of a live supervisor', async () => {
    const { paths } = storeWith(underWay());
    await liveSupervisor(paths);

    expect(await sendNow(paths, { name: 'read-plan' })).toBe('Read the plan.');
  });

  test('between two engines, refuses all but a stop, which goes to the restarter', async () => {
    const { paths } = storeWith(underWay());
    const restarter = await restarterWithoutEngine(paths);

    await expect(sendNow(paths, { name: 'skip', item: 'a' })).rejects.toThrow('the engine is away');
    expect(await sendNow(paths, { name: 'stop' })).toBe('Stopping.');
    expect(await restarter.signal).toBe('SIGTERM');
  });
});

describe('submitSign', () => {
  test('writes to the signs file between runs', async () => {
    const { root, paths } = storeWith();

    expect(await submitSign(paths, { root, cwd: root }, 'Use\ntabs')).toMatchObject({
      deliveredTo: 'signs-file',
    });
    expect(readFileSync(join(root, 'plans/SIGNS.md'), 'utf8')).toContain('- Use tabs\n');
  });

  test('journals the sign for an unfinished run', async () => {
    const { root, paths } = storeWith(underWay());

    expect(await submitSign(paths, { root, cwd: root }, 'Use tabs')).toMatchObject({
      deliveredTo: 'journal',
    });
    expect(requireState(paths).plan.signs).toMatchObject([{ text: 'Use tabs' }]);
    expect(existsSync(join(root, 'plans/SIGNS.md'))).toBe(false);
  });

  test.each([
    ['between runs', undefined],
    ['in an unfinished run', underWay()],
  ])('refuses an empty sign %s', async (_when, journal) => {
    const { root, paths } = storeWith(journal);

    await expect(submitSign(paths, { root, cwd: root }, ' \n')).rejects.toThrow('the sign is empty');
  });
});

describe('requestStop', () => {
  test('says so when no run is alive', async () => {
    expect(await requestStop(storeWith(underWay()).paths)).toEqual({ pids: [], reply: 'No run is alive.' });
  });

  test('signals the restarter while no engine is up', async () => {
    const { paths } = storeWith(underWay());
    const { pid, signal } = await restarterWithoutEngine(paths);

    expect(await requestStop(paths)).toEqual({ pids: [pid], reply: 'Stopping.' });
    expect(await signal).toBe('SIGTERM');
  });
});

describe('dropGoal', () => {
  test('leaves a run without a goal alone', async () => {
    const { paths, journalText } = storeWith(underWay());
    const before = journalText();

    expect(await dropGoal(paths)).toBe(false);
    expect(journalText()).toBe(before);
  });

  test('stops the live run, waits for its lock, and abandons the goal once', async () => {
    const { paths } = storeWith(withGoal());
    await liveSupervisor(paths);
    const onStopping = vi.fn();

    expect(await dropGoal(paths, onStopping)).toBe(true);
    expect(onStopping).toHaveBeenCalledWith({ pids: [process.pid], reply: 'Did stop.' });
    expect(requireState(paths).run.isAbandoned).toBe(true);
    expect(await dropGoal(paths)).toBe(false);
  });
});
