import { plural } from '../../../base/text.js';
import { failureIn } from '../../../core/attempts/outcome.js';
import type { ItemState } from '../../../core/plan/state.js';
import { formatCommand, itemCommand } from '../../../core/run/remedy.js';
import { nameOfAttempt } from '../../describe.js';
import { diffTone } from '../../terminal/tones.js';
import { html, type Markup } from './markup.js';

/** An item that had an attempt. `diff` is absent where the page has no room for it, or git no longer has the work. */
export interface ItemWork {
  itemState: ItemState;
  diff?: string;
}

/** One entry for each item, which opens on its failures and its diff. */
export function itemsSection(items: ItemWork[]): Markup | false {
  return items.length > 0 && html`<section><h2>Diffs and failures</h2>${items.map(entry)}</section>\n`;
}

function entry({ itemState, diff }: ItemWork): Markup {
  const { item, status, attempts } = itemState;
  const failures = attempts.flatMap(({ kind, number, refusal, outcome }) => {
    const failure = refusal ?? failureIn(outcome);
    if (!failure) return [];
    const output = failure.evidence?.trim() ? html`<pre>${failure.evidence.trimEnd()}</pre>` : false;
    return html`<p><strong>${nameOfAttempt(kind, number)}:</strong> ${failure.reason}</p>${output}`;
  });
  const facts = failures.length > 0 ? `${status}, ${plural(failures.length, 'failure')}` : status;
  return html`<details class="item"><summary><code>${item.id}</code> ${item.title} (${facts})</summary>${failures}${patch(item.id, diff)}</details>\n`;
}

function patch(id: string, diff: string | undefined): Markup {
  if (diff === undefined)
    return html`<p class="note">For its diff: <code>${formatCommand(itemCommand('diff', id))}</code></p>`;
  if (diff === '') return html`<p class="note">It changed nothing.</p>`;
  const lines = diff.split('\n').map((line) => {
    const tone = diffTone(line);
    return tone === 'plain' ? html`${line}\n` : html`<span class="${tone}">${line}</span>\n`;
  });
  return html`<pre class="diff">${lines}</pre>`;
}
