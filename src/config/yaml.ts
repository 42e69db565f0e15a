import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { oneLine } from '../base/text.js';
import { messageOf, UserError } from '../base/user-error.js';
import { yamlExcess } from '../base/yaml-bounds.js';

export type KeyPath = readonly PropertyKey[];

export interface YamlFile {
  /** Scalars are the text that was typed, so `true` is a command and `1.10` a branch. Empty ones are undefined. */
  data: unknown;
  /** The deepest part of `path` that the file holds: its `file:line`, its path and its text. */
  locate(path: KeyPath): { place: string; path: KeyPath; source: string };
}

const MAX_VALUES = 5000;
const QUOTE_IT = 'Put a value in quotes if it holds ": " or " #", or starts with a symbol.';

export function readYaml(original: string, name: string): YamlFile {
  const excess = yamlExcess(original, MAX_VALUES);
  if (excess) {
    throw new UserError(
      `${name}:${original.slice(0, excess.offset).split('\n').length}: the file ${excess.problem}`,
      'Check that it is the right file, and that its brackets are closed.',
    );
  }
  const { document, lines, text } = parse(original);
  const placeOf = (offset = 0): string => `${name}:${Math.max(1, lines.linePos(offset).line)}`;
  if (text.startsWith('```')) {
    throw new UserError(`${placeOf()}: the file starts with a Markdown fence`, 'Remove the two ``` lines.');
  }
  const [error] = document.errors;
  if (error) {
    const remedy =
      error.code === 'DUPLICATE_KEY' ? 'Keep one of the two.' : `Check the indentation. ${QUOTE_IT}`;
    throw new UserError(`${placeOf(error.pos[0])}: not valid YAML: ${oneLine(error.message)}`, remedy);
  }
  const anchors = new Set<string>();
  visit(document, {
    Node(key, node): void {
      // Unquoted, the gate `! grep TODO` would lose its "!" and mean the opposite.
      if (node.tag && !node.tag.startsWith('tag:')) {
        throw new UserError(
          `${placeOf(node.range?.[0])}: YAML reads "${oneLine(node.tag)}" as a tag`,
          QUOTE_IT,
        );
      }
      if (node.anchor) anchors.add(node.anchor);
      if (isAlias(node) && !anchors.has(node.source)) {
        throw new UserError(
          `${placeOf(node.range?.[0])}: YAML reads "*${oneLine(node.source)}" as an alias`,
          QUOTE_IT,
        );
      }
      if (isScalar(node) && key !== 'key') node.value = node.value === null ? undefined : node.source;
    },
  });
  return {
    data: dataOf(document, name),
    locate(path: KeyPath) {
      const { node, offset, depth } = descend(document, path);
      const source = isNode(node) && node.range ? text.slice(node.range[0], node.range[1]) : '';
      return { place: placeOf(offset), path: path.slice(0, depth), source };
    },
  };
}

export function keyName(key: KeyPath): string {
  const parts = key.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  return oneLine(parts.join('').replace(/^\./, ''));
}

/** YAML forbids tabs as indentation. They are replaced only if it objects, as a script may hold real ones. */
function parse(original: string): { document: Document; lines: LineCounter; text: string } {
  const attempt = (text: string): ReturnType<typeof parse> => {
    const lines = new LineCounter();
    const options = { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' } as const;
    return { document: parseDocument(text, options), lines, text };
  };
  const asSaved = attempt(original);
  if (asSaved.document.errors.length === 0) return asSaved;
  return attempt(original.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  ')));
}

function dataOf(document: Document, name: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new UserError(
      `${name}: not valid YAML: ${messageOf(error)}`,
      'Write the values out, without aliases.',
    );
  }
}

function descend(document: Document, path: KeyPath): { node: unknown; offset?: number; depth: number } {
  let found = { node: document.contents as unknown, offset: document.contents?.range?.[0], depth: 0 };
  for (const key of path) {
    const { node } = found;
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
    const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(start)) break;
    found = { node: pair ? pair.value : start, offset: start.range?.[0], depth: found.depth + 1 };
  }
  return found;
}
