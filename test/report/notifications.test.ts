import { expect, test } from 'vitest';
import { fold } from '../../src/core/fold.js';
import { alertFor, notificationOf } from '../../src/core/views/notifications.js';
import { Journal } from './journal.js';

const lastAlert = ({ events }) => alertFor(events.at(-1), fold(events));

test("the breaker's pause is told, and a person's is not", () => {
  const journal = new Journal(['a']);
  expect(lastAlert(journal.add('run-paused', { reason: 'a person paused it' }))).toBeUndefined();

  for (let deaths = 0; deaths < 6; deaths++)
    journal.end(journal.start('a'), { kind: 'signalled', reason: 'killed' });

  expect(lastAlert(journal.add('run-paused', { reason: '6 were killed' }))).toEqual({
    kind: 'paused',
    text: 'The fleet is paused: 6 were killed',
  });
});

test('a message is bounded, and the end of the run is never cut from it', () => {
  const parked = Array.from({ length: 500 }, (_, id) => ({
    kind: 'parked',
    item: `${id}`,
    text: '\0x'.repeat(9000),
  }));

  const { text } = notificationOf(
    [...parked, { kind: 'ended', text: 'Over' }],
    fold(new Journal([]).events),
    'p',
  );

  expect(text).toMatch(/\n- Over\n.*- and 491 more\n/s);
  expect(text).not.toContain('\0');
  expect(text.length).toBeLessThan(4000);
});
