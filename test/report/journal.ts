import { readFileSync } from 'node:fs';
import { eventSchema } from '../../src/core/events.js';
import { newItem } from '../../src/core/plan/item.js';
import { historyOf } from '../../src/report/morning/history.js';
import { toHtml } from '../../src/report/morning/html/html.js';
import { toMarkdown } from '../../src/report/morning/markdown/markdown.js';
import { morningReport } from '../../src/report/morning/report.js';

const CSS = readFileSync(new URL('../../src/report/morning/html/page.css', import.meta.url), 'utf8');
const POINT = { commit: 'c0ffee0'.padEnd(40, '0'), key: 'key' };
const RULES = {
  workers: 4,
  batch: 32,
  gateWidth: 2,
  gatesDigest: 'gates',
  attended: false,
  fixBaseline: false,
  limits: {
    attempts: 3,
    runTimeMs: 1e9,
    followUps: 9,
    signalDeaths: 3,
    fleetSignalDeaths: 6,
    signalPeriodMs: 1e5,
    backoffMs: 1,
  },
};

/** Writes a run's events on a clock of its own, each checked against the journal's schema. */
export class Journal {
  readonly events = [];
  now = Date.UTC(2026, 2, 3, 22);
  private attempts = 0;
  private gates = 0;

  constructor(items: (string | { id: string; title: string; after?: string[] })[], target = 'main') {
    const changed = items.map((item) =>
      newItem(typeof item === 'string' ? { id: item, title: `Do ${item}` } : item),
    );
    const base = 'ba5e'.padEnd(40, '0');
    this.add('run-started', {
      format: 1,
      run: 'run',
      target,
      plan: 'plan.md',
      base,
      key: 'base',
      targetCommit: base,
    });
    this.add('plan-read', { ids: changed.map(({ id }) => id), changed });
    this.restart(0);
  }

  add(type: string, fields = {}) {
    this.events.push({ ...eventSchema.parse({ type, ...fields }), at: this.now });
    return this;
  }

  wait(seconds: number) {
    for (let left = seconds; left > 0; left -= 10) {
      this.now += Math.min(left, 10) * 1000;
      this.add('heartbeat');
    }
    return this;
  }

  restart(downSeconds: number) {
    this.now += downSeconds * 1000;
    return this.add('supervisor-started', { pid: 1, rules: RULES });
  }

  start(item: string, worker = 1, setupSeconds = 0) {
    const attempt = ++this.attempts;
    this.add('attempt-started', { attempt, item, worker, base: POINT.commit }).wait(setupSeconds);
    this.add('agent-started', { attempt, worktree: '/worktree' });
    return { attempt, item };
  }

  spend({ attempt }: { attempt?: number }, costUsd?: number, role = 'worker') {
    const usage = { inputTokens: 9000, outputTokens: 1000, cachedTokens: 0, costUsd };
    return this.add('usage-reported', { attempt, role, usage });
  }

  end(attempt: { attempt: number; item: string }, outcome: object = { kind: 'done' }, slotWaitMs = 0) {
    const work = { commit: POINT.commit, ref: `refs/supervise/work/${attempt.attempt}` };
    this.add('work-saved', { attempt: attempt.attempt, work, summary: '' });
    return this.add('attempt-ended', { ...attempt, outcome, slotWaitMs });
  }

  startGate(...items: string[]) {
    this.add('gate-started', { gate: ++this.gates, purpose: 'batch', point: POINT, items });
    return this.gates;
  }

  land(gate: number, ...items: string[]) {
    this.add('gate-ended', { gate, result: { verdict: 'green' } });
    const landed = items.map((item) => ({ item, commit: POINT.commit }));
    return this.add('landed', { landing: { point: POINT, entries: [], items: landed } });
  }

  history({ isAlive = false } = {}) {
    return historyOf(this.events, isAlive ? this.now : undefined);
  }

  markdown(options?: { isAlive: boolean }) {
    return toMarkdown(morningReport(this.history(options), 'project'));
  }

  html() {
    return toHtml(morningReport(this.history(), 'project'), CSS);
  }
}

/** A run with `text` in every place that a plan, an agent or a gate can write to. */
export function journalQuoting(text: string) {
  const journal = new Journal(
    [
      { id: `a${text}`, title: text },
      { id: text, title: text },
      { id: 'c', title: text, after: [text] },
    ],
    text,
  );
  const [landing, failing] = [journal.start(`a${text}`), journal.start(text, 2)];
  journal.spend(landing, 1, text).wait(5).end(landing);
  journal.end(failing, { kind: 'failed', reason: text, evidence: text });
  const gate = journal.startGate(landing.item);
  return journal
    .wait(5)
    .land(gate, landing.item)
    .add('item-parked', { item: text, kind: 'attempts', reason: text })
    .add('gate-flaky', { name: text, commit: 'c' })
    .add('notice', { level: 'warning', text })
    .add('sign-added', { sign: { text, reason: text } })
    .add('run-ended', { end: { state: 'unmet', reason: text, remedy: text, evidence: text } });
}

/** 64 workers on 5,000 items, of which every 50th is parked, with a restart on the way. */
export function hugeJournal() {
  const ids = Array.from({ length: 5000 }, (_, index) => `item-${index}`);
  const journal = new Journal(ids);
  for (let first = 0; first < ids.length; first += 64) {
    const attempts = ids.slice(first, first + 64).map((id, worker) => journal.start(id, worker + 1));
    const done = [];
    journal.wait(200);
    for (const attempt of attempts) {
      journal.spend(attempt, 0.4).wait(1);
      if (attempt.attempt % 50 > 0) {
        journal.end(attempt);
        done.push(attempt.item);
      } else {
        journal.end(attempt, { kind: 'failed', reason: 'verify failed', evidence: 'not ok 1' });
        journal.add('item-parked', { item: attempt.item, kind: 'attempts', reason: 'verify failed' });
      }
    }
    const gate = journal.startGate(...done);
    journal.wait(40).land(gate, ...done);
    if (first === 1920) journal.restart(7200);
  }
  return journal;
}

export const HOSTILE = [
  '<script>document.title="owned"</script><img src=x onerror=alert(1)>',
  '"><svg onload=alert(1)></title></pre></style><!--',
  '[click](https://example.com) ![](https://example.com/a.png) <https://example.com>',
  'https://example.com www.example.com WWW.example.com test@example.com',
  'a | b \\| c \\\\| d',
  '```\n# out\n````\n~~~\n`x` ``',
  '**bold** _em_ __strong__ ~~gone~~ &lt; &#60; snake_case \\',
  '# heading #',
  '- item',
  '---',
  '1. first',
  '> quote',
  '[ref]: https://example.com',
  'line\n\n    code\r\n===',
  '\u001b[2J\u001b]0;title\u0007\u202eevil',
];
