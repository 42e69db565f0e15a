import type { Node } from 'jsonc-parser';
import { listOf, oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';
import { fileAndLine, type PlanDocument } from '../format.js';
import { DEFAULT_TAG } from '../tag.js';
import { jsonTable, propertyOf } from './json-table.js';
import type { OffsetText } from './offset-text.js';
import { readTaskmaster } from './taskmaster.js';

export interface Tag {
  name: string;
  list: Node;
}

/** The tags of a file of the form `{<tag>: {tasks}}`. */
export function tagsOf(root: Node): Tag[] {
  return (root.type === 'object' ? (root.children ?? []) : []).flatMap(({ children = [] }) => {
    const list = propertyOf(children[1], 'tasks');
    return list?.type === 'array' ? { name: String(children[0]?.value), list } : [];
  });
}

/** The tag that is read when none is named: `master`, or else the first that has tasks. */
export function fallbackTag(tags: Tag[]): Tag | undefined {
  const used = tags.filter(({ list }) => list.children?.length);
  return used.find(({ name }) => name === DEFAULT_TAG) ?? used[0] ?? tags[0];
}

export function readTag(source: OffsetText, tags: Tag[], tag: Tag, path: string): PlanDocument {
  const document = readTaskmaster(jsonTable(source, tag.list, path), path);
  const others = tags.filter((other) => other !== tag && other.list.children?.length);
  if (others.length === 0) return document;
  const warning = `${fileAndLine(path, source.lineAt(tag.list.offset))}: the tag ${namesOf([tag])} was read, and not ${namesOf(others)}. Choose another with --plan ${path}#TAG.`;
  return { ...document, warnings: [warning, ...document.warnings] };
}

export function unknownTag(tags: Tag[], wanted: string, path: string): UserError {
  return new UserError(
    `${path} has no tag "${oneLine(wanted, 60)}"`,
    tags.length > 0 ? `Name one of its tags: ${namesOf(tags)}.` : 'It has no tags, so name the file alone.',
  );
}

function namesOf(tags: Tag[]): string {
  return listOf(
    tags.map(({ name }) => `"${oneLine(name, 60)}"`),
    10,
  );
}
