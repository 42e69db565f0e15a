import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closest } from 'fastest-levenshtein';
import type { TemplateSpans } from 'mustache';
import Mustache from 'mustache';
import { assetPath } from '../../base/asset-path.js';
import { cleanText } from '../../base/encoding.js';
import { oneLine } from '../../base/text.js';
import { messageOf, UserError } from '../../base/user-error.js';

const BUILT_IN = assetPath('src/agents/prompts');

interface Template {
  path: string;
  text: string;
}

/**
 * The project's own template of this name, or else ours. `example` is a view with every field present
 * and one member in each list: a placeholder that it lacks is refused.
 */
export function loadTemplate(name: string, overrides: string, example: object): string {
  const template = read(join(overrides, name)) ?? read(join(BUILT_IN, name));
  if (!template) throw new Error(`The package lacks its prompt ${name}`);
  checkSpans(parse(template), [example], template);
  return template.text;
}

/** Values go in as they are: neither escaped for HTML nor expanded again. */
export function render(template: string, view: object): string {
  return Mustache.render(template, view, {}, { escape: String });
}

function read(path: string): Template | undefined {
  const remedy = 'Correct it, or remove it to use the built-in prompt.';
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new UserError(`${path}: the prompt can't be read (${code}).`, remedy);
  }
  const text = cleanText(bytes);
  if (text.trim() === '') throw new UserError(`${path}: the prompt is empty.`, remedy);
  return { path, text };
}

function parse(template: Template): TemplateSpans {
  try {
    return Mustache.parse(template.text);
  } catch (error) {
    const [, cause = messageOf(error), offset = 0] = /^(.*) at (\d+)$/s.exec(messageOf(error)) ?? [];
    throw new UserError(
      `${locate(template, Number(offset))}: ${oneLine(cause)}.`,
      'Close each {{placeholder}}, and end each {{#section}} with {{/section}}.',
    );
  }
}

/** `scopes` holds the values of the enclosing sections, innermost first. */
function checkSpans(spans: TemplateSpans, scopes: unknown[], template: Template): void {
  for (const [type, name, offset, , children] of spans) {
    if (type === 'text' || type === '!' || type === '=') continue;
    const value = type === '>' ? undefined : lookUp(name, scopes);
    if (value === undefined) {
      const names = [...new Set(scopes.flatMap(namesIn))];
      throw new UserError(
        `${locate(template, offset)}: unknown placeholder "${oneLine(name)}".`,
        `Did you mean "${closest(name, names)}"? These are known here: ${names.join(', ')}.`,
      );
    }
    if (!Array.isArray(children)) continue;
    const inner = type === '#' ? [Array.isArray(value) ? value[0] : value, ...scopes] : scopes;
    checkSpans(children, inner, template);
  }
}

function lookUp(name: string, scopes: unknown[]): unknown {
  if (name === '.') return scopes[0];
  const field = (value: unknown, key: string): unknown =>
    isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return scopes.map((scope) => name.split('.').reduce(field, scope)).find((value) => value !== undefined);
}

function namesIn(scope: unknown): string[] {
  if (!isObject(scope) || Array.isArray(scope)) return [];
  return Object.entries(scope).flatMap(([key, value]) => [
    key,
    ...namesIn(value).map((name) => `${key}.${name}`),
  ]);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function locate({ path, text }: Template, offset: number): string {
  return `${path}:${text.trimEnd().slice(0, offset).split('\n').length}`;
}
