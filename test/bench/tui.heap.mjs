// A part of tui.mjs. Draws its run's fleet as fast as it can, with new text for every worker and a new event in
// each frame, and prints the heap after each tenth of them.
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadFleetView } from '../../dist/cli/commands/attach.js';
import { fold } from '../../dist/core/fold.js';
import { readJournal } from '../../dist/engine/journal/journal.js';
import { History } from '../../dist/tui/history.js';

const [store, wanted] = [process.argv[2], Number(process.argv[3])];
const { events } = readJournal(join(store, 'journal.jsonl'));
const state = fold(
  events.slice(
    0,
    events.findIndex(({ type }) => type === 'run-ending'),
  ),
);

const client = {
  state,
  history: new History(),
  live: { activity: {}, slots: [], facts: [] },
  link: 'up',
  revision: 0,
  lastOutputAt: () => Date.now(),
  subscribe: () => () => {},
};

let frames = 0;
const stdin = Object.assign(new PassThrough(), { setRawMode() {} });
const stdout = Object.assign(new Writable({ write: (_frame, _encoding, done) => done() }), {
  columns: 200,
  rows: 60,
});
const shown = (await loadFleetView()).showFleet(client, { stdin, stdout });
// Unlike a change in the run, a resize is drawn with no rest.
const redraw = () => stdout.emit('resize');

const megabytes = [];
for (; frames < wanted; frames++, await nextTurn()) {
  client.revision += 1;
  for (const id of state.attempts.running.keys())
    client.live.activity[id] = `frame ${frames} of attempt ${id}`;
  client.history.add({ type: 'notice', level: 'info', text: `Frame ${frames}`, at: Date.now() }, state);
  redraw();
  if (frames + 1 < ((megabytes.length + 1) * wanted) / 10) continue;
  globalThis.gc();
  megabytes.push(process.memoryUsage().heapUsed / 2 ** 20);
}
console.log(JSON.stringify({ frames, megabytes }));
client.link = 'over';
redraw();
await shown;
