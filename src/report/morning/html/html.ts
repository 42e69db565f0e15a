import { createHash } from 'node:crypto';
import {
  type Block,
  type Inline,
  inlinesOf,
  type Report,
  type Section,
  type Table,
  type Text,
} from '../document.js';
import { flat, formatShare } from '../format.js';
import type { ItemWork } from './items.js';
import { itemsSection } from './items.js';
import { html, Markup, percent } from './markup.js';
import { drawTimeline } from './timeline.js';

const OPEN_ROWS = 15;
const OPEN_CARDS = 4;
const OPEN_OUTPUT_LINES = 12;

/**
 * One page that needs nothing else. Its content security policy allows its own style sheet, and no script or request.
 */
export function toHtml({ title, lead, sections }: Report, css: string, items: ItemWork[] = []): string {
  const digest = createHash('sha256').update(css).digest('base64');
  const policy = `default-src 'none'; style-src 'sha256-${digest}'; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · supervise report</title>
<style>${new Markup(css)}</style>
</head>
<body>
<header><h1>${title}</h1>${lead.map(block)}</header>
<main>
${sections.map(({ title, blocks }) => html`<section><h2>${title}</h2>${blocks.map(block)}</section>\n`)}${itemsSection(items)}</main>
</body>
</html>
`.source;
}

function block(content: Block): Markup {
  switch (content.kind) {
    case 'verdict':
      return html`<p class="verdict ${content.tone}"><strong>${content.label}</strong> ${line(content.text)}</p>`;
    case 'figures':
      return html`<dl>${content.figures.map(({ label, value }) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;
    case 'paragraph':
      return html`<p>${line(content.text)}</p>`;
    case 'note':
      return html`<p class="note">${line(content.text)}</p>`;
    case 'commands':
      return html`<pre class="commands">${content.lines.map((command) => html`<code>${command}</code>\n`)}</pre>`;
    case 'output':
      return output(content.title, content.text.trimEnd());
    case 'cards':
      return folded(content.cards, OPEN_CARDS, (cards) => html`${cards.map(card)}`);
    case 'table':
      return folded(content.rows, OPEN_ROWS, (rows) => table({ ...content, rows }));
    case 'timeline':
      return drawTimeline(content);
  }
}

/** The first few, and the rest a click away. A handful more is not worth the click. */
function folded<Row>(rows: Row[], open: number, render: (rows: Row[]) => Markup): Markup {
  if (rows.length <= open * 1.5) return render(rows);
  const rest = html`<details><summary>${rows.length - open} more</summary>${render(rows.slice(open))}</details>`;
  return html`${render(rows.slice(0, open))}${rest}`;
}

function output(title: string, text: string): Markup {
  const isShort = text.split('\n').length <= OPEN_OUTPUT_LINES;
  return html`<details${isShort && ' open'}><summary>${title}</summary><pre>${text}</pre></details>`;
}

function card({ title, blocks }: Section): Markup {
  return html`<article><h3>${line(title)}</h3>${blocks.map(block)}</article>\n`;
}

function table({ columns, rows }: Table): Markup {
  const style = (index: number): Markup | false => columns[index]?.isFigure === true && html` class="figure"`;
  const head = columns.map(({ title }, index) => html`<th${style(index)}>${title}</th>`);
  // A narrow screen has no head row, so there a figure names its own column.
  const cell = (text: Text, index: number): Markup =>
    html`<td${style(index)}${style(index) && html` data-column="${columns[index]?.title ?? ''}"`}>${line(text)}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(cell)}</tr>\n`);
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

function line(text: Text): Markup[] {
  return inlinesOf(text).map(inline);
}

function inline(part: Inline): Markup {
  if (typeof part === 'string') return html`${flat(part)}`;
  if ('code' in part) return html`<code>${flat(part.code)}</code>`;
  return html`${formatShare(part.share)}<svg class="share" aria-hidden="true"><rect width="${percent(part.share)}" height="100%"/></svg>`;
}
