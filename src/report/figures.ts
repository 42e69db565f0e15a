import { countedTokens, type Usage } from '../core/run/usage.js';

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

/** `950`, `12.4k`, `3.1M`. By hand, since the first use of `Intl` costs 30 ms. */
export function formatCount(count: number): string {
  const units = ['', 'k', 'M', 'B', 'T'];
  let scaled = count;
  for (; units.length > 1 && Math.abs(scaled) >= 999.95; units.shift()) scaled /= 1000;
  return `${Number(scaled.toFixed(1))}${units[0]}`;
}

/** Never `$0`: a cost that nobody reported is unknown, and a small one is small. */
export function formatCost({ costUsd, estimated }: Usage): string {
  if (!costUsd) return 'cost unknown';
  const amount = costUsd < 0.01 ? 'under a cent' : `$${costUsd.toFixed(2)}`;
  return estimated ? `${amount} (estimate)` : amount;
}

/** Nothing, where no agent has reported any. */
export function formatUsage(usage: Usage): string | undefined {
  if (countedTokens(usage) + usage.cachedTokens === 0 && !usage.costUsd) return undefined;
  const cached = usage.cachedTokens > 0 ? ` and ${formatCount(usage.cachedTokens)} cached` : '';
  return `${formatCount(countedTokens(usage))} tokens${cached}, ${formatCost(usage)}`;
}

/** `4:07`, `1:02:45`. */
export function formatClock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const pad = (count: number): string => String(count % 60).padStart(2, '0');
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes}:${pad(seconds)}`
    : `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(seconds)}`;
}
