import { oneLine } from '../../../base/text.js';
import type { Bar, Timeline } from '../document.js';
import { html, type Markup, percent } from './markup.js';

const MAX_ROOMY_LANES = 16;
const NARROWEST_BAR = 0.002;
/** Roughly, as a share of a lane on a wide screen. */
const CHARACTER_WIDTH = 0.01;
const FEWEST_LABEL_CHARACTERS = 4;

/** Failure is hatched, so that colour is not all that tells it. */
const HATCH = html`<svg class="patterns" aria-hidden="true"><pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6"/><rect class="stripe" width="2" height="6"/></pattern></svg>`;

/** Lengths are SVG attributes, because the page's policy forbids inline styles. */
export function drawTimeline({ lanes, ticks, breaks, legend }: Timeline): Markup {
  const isDense = lanes.length > MAX_ROOMY_LANES;
  const cuts = breaks.map((share) => html`<line x1="${percent(share)}" x2="${percent(share)}" y2="100%"/>`);
  const rows = lanes.map(
    ({ label, bars }) =>
      html`<span>${label}</span><svg class="lane" role="img" aria-label="${label}">${bars.map((each) => bar(each, isDense))}${cuts}</svg>\n`,
  );
  const keys = Object.entries(legend)
    .filter(([tone]) => lanes.some(({ bars }) => bars.some((each) => each.tone === tone)))
    .map(([tone, text]) => key(html`<rect class="${tone}" width="100%" height="100%"/>`, text));
  if (breaks.length > 0) keys.push(key(html`<line x1="50%" x2="50%" y2="100%"/>`, 'down'));
  const axis = html`<div class="axis">${ticks.map((tick) => html`<span>${tick}</span>`)}</div>`;
  return html`${HATCH}<div class="timeline${isDense && ' dense'}">${axis}${rows}</div><ul class="legend">${keys}</ul>`;
}

function bar({ from, to, tone, label, detail }: Bar, isDense: boolean): Markup {
  const width = Math.max(to - from, NARROWEST_BAR);
  const place = html`x="${percent(Math.min(from, 1 - width))}" width="${percent(width)}"`;
  const room = Math.floor(width / CHARACTER_WIDTH);
  const isLabelled = !isDense && room >= FEWEST_LABEL_CHARACTERS;
  // An inner svg clips the label to its bar.
  const text = html`<svg ${place}><text x="5" y="50%">${oneLine(label, room)}</text></svg>`;
  return html`<rect class="${tone}" ${place} height="100%"><title>${oneLine(detail, 300)}</title></rect>${isLabelled && text}`;
}

function key(mark: Markup, text: string): Markup {
  return html`<li><svg aria-hidden="true">${mark}</svg>${text}</li>`;
}
