export interface MissionProgress {
  /** A goal's current round. */
  round: {
    number: number;
    /** The green line's tree when the round began. */
    key?: string;
    /** How many rounds in a row before this one left the green line's tree unchanged. */
    fruitless: number;
    /** The scheduler has yet to plan the round's items. */
    needsPlan: boolean;
  };
  /** How many rounds began with each failure of the goal's check, by `checkFingerprint`. */
  roundsByFailure: Map<string, number>;
  /** The latest attempt at a step of a goal or a loop. */
  lastStep?: { number: number; startedAt: number };
}
