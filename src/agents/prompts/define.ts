import { pathToFileURL } from 'node:url';
import { escapeRegExp } from '../../base/text.js';
import { type Item, newItem } from '../../core/plan/item.js';
import { loadTemplate, render } from './template.js';

export interface Prompt<Facts> {
  /**
   * `overrides` is the folder in which a project may keep its own template. `hiddenPaths` are folders, such as the
   * main checkout, that the prompt must not name: an agent that reads their names goes and works there.
   */
  render(facts: Facts, overrides: string, hiddenPaths: string[]): string;
  /** Throws a UserError for a broken template, so that a run can refuse to start. */
  check(overrides: string): void;
}

export const EXAMPLE_ITEM: Item = newItem({
  id: '',
  title: '',
  after: [''],
  touches: [''],
  allow: [''],
  verify: '',
});

/** `example` has every field, and one member in each list. A template may use no other placeholder. */
export function definePrompt<Facts extends object>(name: string, example: Required<Facts>): Prompt<Facts> {
  return {
    render: (facts, overrides, hiddenPaths) =>
      hidePaths(render(loadTemplate(name, overrides, example), facts), hiddenPaths),
    check(overrides) {
      loadTemplate(name, overrides, example);
    },
  };
}

/** Makes paths under these folders relative. `/app` is not hidden in `src/app` or `/application`. */
function hidePaths(text: string, folders: string[]): string {
  const spellings = folders
    .map((folder) => folder.replace(/\/+$/, ''))
    .filter((folder) => folder !== '')
    .flatMap((folder) => [folder, `file://${folder}`, pathToFileURL(folder).href])
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp);
  if (spellings.length === 0) return text;
  const name = String.raw`[\p{L}\p{N}_-]`;
  return text.replace(new RegExp(`(?<!${name}|\\.)(?:${spellings.join('|')})(?!\\.?${name})`, 'gu'), '.');
}
