import { progressOfPieces } from '../../../src/core/gauntlet/progress.js';
import type { Policy } from '../../../src/core/policy.js';
import { Run } from '../harness.js';

/** A gauntlet in the core, stepped by hand. */
export class GauntletRun extends Run {
  constructor(pieces: string[], policy: Partial<Policy> = {}) {
    super([], policy);
    const pieceOf = (id: string) => ({
      id,
      goal: `Make ${id}`,
      bar: { shows: 'a thing', capture: 'bar' },
      capture: 'ours',
      questions: ['Which?'],
      metrics: {},
      touches: [],
    });
    const mission = {
      kind: 'gauntlet',
      file: 'g.yaml',
      pieces: pieces.map(pieceOf),
      rounds: 6,
      confirm: [],
      protect: [],
    };
    this.record(
      { type: 'mission-changed', mission },
      { type: 'supervisor-started', pid: 1, rules: this.state.policy },
    );
  }

  get trials() {
    return [...this.state.gauntlet.trials.values()];
  }

  get statuses() {
    return progressOfPieces(this.state).map(({ status }) => status);
  }

  pinBars() {
    for (const { id, piece } of this.trials)
      this.record({ type: 'bar-pinned', trial: id, piece, hash: 'h', capture: 'bar' });
    return this;
  }

  judge(piece: string, verdict: 'won' | 'lost', gap = 'a gap', scenarios: string[] = []) {
    const { id, round } = this.trials.find((trial) => trial.piece === piece);
    const choice = verdict === 'won' ? 'ours' : 'bar';
    const hearings = [{ stage: 'swapped', ours: 'A', choice, votes: [{ choice, gap, scenarios }] }];
    this.record({
      type: 'piece-judged',
      trial: id,
      piece,
      round,
      judgement: { verdict, reason: verdict, hearings },
    });
  }

  /** Finishes and lands all that is running, and lets the target follow. */
  buildAll() {
    this.endAttempts();
    this.endGate('green');
    this.land();
    this.record({ type: 'target-followed', commit: this.state.line.commit });
  }
}
