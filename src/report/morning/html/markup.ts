import { stripControlCodes } from '../../../base/text.js';

/** HTML that is safe to emit as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Value = string | number | false | Markup | Value[];

/** Escapes every value that is not markup already, so that forgetting to is not possible. */
export function html(parts: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(sourceOf)));
}

/** For a length in SVG. */
export function percent(share: number): string {
  return `${Number((share * 100).toFixed(3))}%`;
}

function sourceOf(value: Value): string {
  if (value === false) return '';
  if (value instanceof Markup) return value.source;
  if (Array.isArray(value)) return value.map(sourceOf).join('');
  return stripControlCodes(String(value)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
