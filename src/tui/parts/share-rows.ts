/** Deals out rows in rounds, `weight` at a time, until each has what it wants. */
export function shareRows(total: number, claims: { wanted: number; weight: number }[]): number[] {
  const shares = claims.map(() => 0);
  let left = total;
  for (let round = 0; round < total && left > 0; round++) {
    for (const [index, { wanted, weight }] of claims.entries()) {
      const share = shares[index] ?? 0;
      const more = Math.min(round === 0 ? 1 : weight, wanted - share, left);
      shares[index] = share + more;
      left -= more;
    }
  }
  return shares;
}
