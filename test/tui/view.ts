import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { showFleet } from '../../src/tui/fleet/app.js';
import { History } from '../../src/tui/history.js';
import type { Run } from '../core/harness.js';

const KEYS = { enter: '\r', escape: '\x1b', 'ctrl-c': '\x03', 'page-down': '\x1b[6~' };

/** The fleet view, drawn by Ink on a run of the core. */
export function openView(run: Run, fields = {}) {
  vi.useFakeTimers({ toFake: ['Date'], now: run.now });
  const history = new History();
  for (const event of run.events) history.add({ ...event, at: 0 }, run.state);
  const client = {
    state: run.state,
    history,
    get revision() {
      return run.events.length;
    },
    live: { activity: {}, slots: [], facts: [] },
    link: 'up',
    subscribe: () => () => {},
    lastOutputAt: () => 0,
    send: vi.fn(async () => ''),
    resolve: vi.fn(async () => ''),
    ...fields,
  };
  const screen: string[] = [];
  const write = (text: string, _encoding, done) => {
    for (const update of text
      .split('\x1b[')
      .join('\0')
      .split(/\0(?=\d+;1H)/)
      .slice(1)) {
      const [place, ...rest] = update.split(';1H');
      screen[Number(place) - 1] = stripVTControlCharacters(rest.join(';1H').replaceAll('\0', '\x1b['));
    }
    done();
  };
  const stdin = Object.assign(new PassThrough(), { setRawMode() {} });
  const stdout = Object.assign(new Writable({ write, decodeStrings: false }), { columns: 80, rows: 24 });
  const shown = showFleet(client, { stdin, stdout });
  onTestFinished(async () => {
    stdin.emit('end');
    await shown;
    vi.useRealTimers();
  });

  /** A resize draws a frame at once, with all that has changed. */
  const rows = async (columns = 80, height = 24) => {
    Object.assign(stdout, { columns, rows: height }).emit('resize');
    await sleep(0);
    return screen.slice(0, height);
  };
  const press = async (...names: string[]) => {
    for (const name of names) {
      await rows();
      stdin.write(KEYS[name] ?? name);
      // Ink waits a turn to see whether an escape starts a sequence.
      await sleep(0).then(() => sleep(0));
    }
  };
  return { client, rows, press, text: async (...size) => (await rows(...size)).join('\n') };
}
