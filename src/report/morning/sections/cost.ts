import { describeUnpriced } from '../../../core/run/reporting.js';
import { addUsage, countedTokens, NO_USAGE, type Usage } from '../../../core/run/usage.js';
import { formatCost, formatCount, formatUsage } from '../../figures.js';
import type { Block, Section, Table, Text } from '../document.js';
import { itemName } from '../format.js';
import type { History } from '../history.js';

type Spender = [name: Text, usage: Usage];

export function cost({ state }: History): Section {
  if (!formatUsage(state.run.usage)) {
    const text = 'No agent reported tokens or a cost, so the cost is unknown.';
    return { title: 'Cost', blocks: [{ kind: 'paragraph', text }] };
  }
  // From the attempts, because an item that left the plan was paid for all the same.
  const byItem = new Map<string, Usage>();
  for (const { item, usage } of state.attempts.byId.values()) {
    byItem.set(item, addUsage(byItem.get(item) ?? NO_USAGE, usage));
  }
  const items = [...byItem].map(([id, usage]): Spender => {
    const itemState = state.plan.items.get(id);
    return [itemState ? itemName(itemState.item) : [{ code: id }, ' (withdrawn)'], usage];
  });
  const blocks: Block[] = [spending('Role', [...state.run.usageByRole], state.run.usage)];
  if (items.length > 0) blocks.push(spending('Item', items, state.run.usage));
  if (
    state.run.usage.costUsd &&
    [...byItem.values(), ...state.run.usageByRole.values()].some((one) => !one.costUsd)
  ) {
    blocks.push({ kind: 'note', text: 'The total leaves out the costs that are unknown.' });
  }
  const { metered } = state.run;
  if (metered)
    blocks.push({ kind: 'note', text: `During the run, ${metered.agent} went on to ${metered.payer}.` });
  const unpriced = describeUnpriced(state.policy.reporting)?.replaceAll('`', '');
  if (unpriced)
    blocks.push({ kind: 'note', text: `No total or limit on cost counts all of the run: ${unpriced}.` });
  return { title: 'Cost', blocks };
}

/** Most expensive first. Shares are of the cost, or of the tokens where no cost is known. */
function spending(title: string, spenders: Spender[], total: Usage): Table {
  const measure = (usage: Usage): number => (total.costUsd ? (usage.costUsd ?? 0) : countedTokens(usage));
  const count = (tokens: number): string => (tokens > 0 ? formatCount(tokens) : '');
  const ifCached = (cell: string): string[] => (total.cachedTokens > 0 ? [cell] : []);
  return {
    kind: 'table',
    columns: [
      { title },
      ...['Tokens', ...ifCached('Cached'), 'Cost', 'Share'].map((title) => ({ title, isFigure: true })),
    ],
    rows: spenders
      .sort(([, a], [, b]) => measure(b) - measure(a))
      .map(([name, usage]) => [
        name,
        count(countedTokens(usage)),
        ...ifCached(count(usage.cachedTokens)),
        usage.costUsd ? formatCost(usage) : 'unknown',
        measure(usage) > 0 ? { share: measure(usage) / measure(total) } : '',
      ]),
  };
}
