import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is probably a misspelling of, if any is close enough. */
export function closestMatch(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let bestEdits = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= bestEdits) continue;
    const edits = distance(typed, candidate.toLowerCase());
    const sharesSomething = edits < Math.max(typed.length, candidate.length);
    if (edits < bestEdits && sharesSomething) [best, bestEdits] = [candidate, edits];
  }
  return best;
}

/** `Did you mean "x"? `, ready to start a remedy, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = closestMatch(word, candidates);
  return guess === undefined ? '' : `Did you mean "${guess}"? `;
}
