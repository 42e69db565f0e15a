/** Taskmaster's own default. */
export const DEFAULT_TAG = 'master';

/** A plan's name is its path, with `#TAG` after it for one tag of a Taskmaster file. */
export function splitTag(name: string): { path: string; tag?: string } {
  const [, path, tag] = /^(.*\.json)#(.+)$/.exec(name) ?? [];
  return path ? { path, tag } : { path: name };
}

export function withTag(path: string, tag: string | undefined): string {
  return tag === undefined ? path : `${path}#${tag}`;
}

/** Whether `given` asks for the plan that a run has. With no tag it means whichever the run chose. */
export function namesSamePlan(given: string, kept: { path: string; tag?: string }): boolean {
  const wanted = splitTag(given);
  return wanted.path === kept.path && (wanted.tag === undefined || wanted.tag === (kept.tag ?? DEFAULT_TAG));
}
