import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatDuration, plural } from '../../dist/base/text.js';
import { fold } from '../../dist/core/fold.js';

/** Holds the run's verdicts against those of fresh clones. */
export async function judge(subject, items, { exitCode, events }) {
  const positions = (await subject.git(['reflog', '--format=%H', 'replay', '--'])).split('\n');
  const falseGreens = [];
  for (const commit of positions) {
    const failure = await subject.failureOf(commit);
    if (failure) falseGreens.push(`${commit.slice(0, 7)} fails at: ${failure.line}`);
  }

  const attempts = [...fold(events).attempts.byId.values()];
  const candidates = new Map(
    events.flatMap(({ built = [] }) => built.map(({ entry, candidate }) => [entry, candidate])),
  );
  const charged = { seeded: [], outOfOrder: [], wrongly: [] };
  for (const { id, item, number, outcome, refusal } of attempts) {
    const failure = refusal ?? (outcome?.kind === 'failed' ? outcome : undefined);
    if (!failure || refusal?.isClash) continue;
    const isSeeded = number === 1 && items.find((other) => other.id === item)?.fault;
    const isRed = refusal?.isRed && (await subject.failureOf(candidates.get(`attempt-${id}`).commit));
    charged[isSeeded ? 'seeded' : isRed ? 'outOfOrder' : 'wrongly'].push(
      `${item}, attempt ${number}: ${failure.reason}`,
    );
  }

  const [tree, original] = (
    await subject.git(['rev-parse', 'refs/heads/replay^{tree}', `${subject.tip}^{tree}`])
  ).split('\n');
  const isClean = exitCode === 0 && tree === original && falseGreens.length + charged.wrongly.length === 0;
  return { isClean, isSameTree: tree === original, positions, falseGreens, charged, attempts };
}

export function print(subject, items, { events, durationMs }, results) {
  const { isClean, isSameTree, positions, falseGreens, charged, attempts } = results;
  const ofType = (type) => events.filter((event) => event.type === type);
  const between = (start, end, key) => {
    const starts = new Map(ofType(start).map((event) => [event[key], event.at]));
    return formatDuration(
      ofType(end).reduce((sum, event) => sum + event.at - (starts.get(event[key]) ?? event.at), 0),
    );
  };
  const faults = items.filter(({ fault }) => fault).length;
  const rows = [
    ['Items', `${items.length}, in ${plural(attempts.length, 'attempt')}`],
    ['Final tree', isSameTree ? "equals the original's" : "DIFFERS from the original's"],
    [
      'Seeded faults refused',
      faults > 0 ? `${charged.seeded.length} of ${faults}` : 'none could be seeded, so no refusal was tested',
    ],
    [
      'False greens',
      `${falseGreens.length} of the ${positions.length} commits that the target pointed at`,
      falseGreens,
    ],
    ['Wrongly charged attempts', charged.wrongly.length, charged.wrongly],
    ['Refused, and red out of order', charged.outOfOrder.length, charged.outOfOrder],
    ['Gate runs', ofType('gate-started').length],
    ['Narrow runs', ofType('narrow-run-started').length],
    ['Set-up runs', countSetups(subject)],
    ['The run took', formatDuration(durationMs)],
    ['  gate runs, with set-up', between('gate-started', 'gate-ended', 'gate')],
    ["  workers' checkout and set-up", between('attempt-started', 'agent-started', 'attempt')],
    ['  agents', between('agent-started', 'agent-finished', 'attempt')],
    ['  saving and auditing', between('agent-finished', 'attempt-ended', 'attempt')],
    [
      'Fresh clones, apart from that',
      `${subject.freshClones.count}, in ${formatDuration(subject.freshClones.ms)}`,
    ],
  ];
  console.log();
  for (const [label, value, details = []] of rows)
    console.log([`${label.padEnd(32)}${value}`, ...details.map((detail) => `    ${detail}`)].join('\n'));
  console.log(isClean ? '\nThe replay is clean.' : '\nThe replay is NOT clean.');
}

function countSetups({ root, settings: { setup } }) {
  const logs = join(root, '.git/supervise/logs');
  const runsIn = (name) => readFileSync(join(logs, name), 'utf8').split(`$ ${setup}\n`).length - 1;
  return setup === undefined ? 0 : readdirSync(logs).reduce((sum, name) => sum + runsIn(name), 0);
}
