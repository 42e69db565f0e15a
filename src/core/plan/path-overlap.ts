import picomatch from 'picomatch';

/** Whether some path could match a pattern of each list. Where it cannot tell, it says yes. */
export function overlaps(ours: string[], theirs: string[]): boolean {
  return ours.some((a) => theirs.some((b) => segmentsOverlap(segments(a), segments(b))));
}

const GLOB_CHARACTER = /[*?[\]{}()!]/;

function segments(pattern: string): string[] {
  return pattern.split('/').filter((segment) => segment !== '' && segment !== '.');
}

function segmentsOverlap(a: string[], b: string[]): boolean {
  for (let index = 0; ; index++) {
    const [left, right] = [a[index], b[index]];
    // The shorter one may name a folder that holds the other.
    if (left === undefined || right === undefined) return true;
    if (spansFolders(left) || spansFolders(right)) return endingsAgree(a.at(-1) ?? '', b.at(-1) ?? '');
    if (!namesOverlap(left, right)) return false;
  }
}

/** `**`, or the start of a `{a/b,c}` that the split cut in two. */
function spansFolders(segment: string): boolean {
  return segment.includes('**') || segment.lastIndexOf('{') > segment.lastIndexOf('}');
}

function namesOverlap(a: string, b: string): boolean {
  if (a === b) return true;
  const [isGlobA, isGlobB] = [GLOB_CHARACTER.test(a), GLOB_CHARACTER.test(b)];
  if (!isGlobA) return isGlobB && picomatch.isMatch(a, b, { dot: true });
  if (!isGlobB) return picomatch.isMatch(b, a, { dot: true });
  const [startA = '', startB = ''] = [a, b].map((name) => name.split(GLOB_CHARACTER)[0]);
  return (startA.startsWith(startB) || startB.startsWith(startA)) && endingsAgree(a, b);
}

function endingsAgree(a: string, b: string): boolean {
  const [endA = '', endB = ''] = [a, b].map((name) => name.split(GLOB_CHARACTER).at(-1));
  // A name with no extension may be a folder, which can hold anything.
  if (!endA.includes('.') || !endB.includes('.')) return true;
  return endA.endsWith(endB) || endB.endsWith(endA);
}
