export interface MissionProgress {
  /** A goal's round. `key` is the tree that it began on, and `fruitless` counts the rounds before it that left that tree as it was. */
  round: { number: number; key?: string; fruitless: number; needsPlan: boolean };
  /** The latest attempt at a step of a goal or a loop. */
  lastStep?: { number: number; startedAt: number };
}
