import { readFileSync, writeFileSync } from 'node:fs';

/** Rewrites the journal of one landing as if each item that was ticked from the start had landed before it, alike. */
export function inventHistory(journal) {
  const events = readFileSync(journal, 'utf8').trimEnd().split('\n').map(JSON.parse);
  const ofType = (wanted) => events.find(({ type }) => type === wanted);
  const ticked = ofType('plan-read').changed.filter(({ done }) => done);
  for (const item of ticked) item.done = false;

  const start = events.indexOf(ofType('attempt-started'));
  const end = events.indexOf(ofType('target-followed')) + 1;
  const { item } = ofType('attempt-started');
  const { commit, key } = ofType('landed').landing.point;
  const landing = JSON.stringify(events.slice(start, end));
  const renumbered = (number, names) =>
    JSON.parse(landing, (field, value) => {
      if (field === 'attempt') return number;
      if (field === 'gate') return number + 1;
      if (field === 'forward' || field === 'backward') return `${value}-${number}`;
      return value === 'attempt-1' ? `attempt-${number}` : (names.get(value) ?? value);
    });
  const invented = ticked.flatMap(({ id }, at) =>
    renumbered(
      at + 1,
      new Map([
        [item, id],
        [commit, ofType('run-started').base],
        [key, `${key}-${at}`],
      ]),
    ),
  );
  const all = [
    ...events.slice(0, start),
    ...invented,
    ...renumbered(ticked.length + 1, new Map()),
    ...events.slice(end),
  ];
  writeFileSync(journal, all.map((event) => `${JSON.stringify(event)}\n`).join(''));
}
