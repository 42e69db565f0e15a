/** The flags that every view takes. */
export interface ViewFlags {
  run?: string;
  /** False with --no-pager. */
  pager?: boolean;
}

/** Standard output is a terminal that can show colour. */
export function isForPeople(): boolean {
  return process.stdout.isTTY === true && process.env.TERM !== 'dumb';
}

/** A pipe has no edge to wrap at. */
export function outputColumns(): number {
  return isForPeople() ? process.stdout.columns || 80 : Number.POSITIVE_INFINITY;
}
