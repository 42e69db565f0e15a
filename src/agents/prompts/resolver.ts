import type { Item } from '../../core/plan/item.js';
import { definePrompt, EXAMPLE_ITEM, type Prompt } from './define.js';

export interface ResolverFacts {
  item: Item;
  files: { path: string; kind: string }[];
  /** The items and commits that wrote the other side. */
  landed: { title: string; detail: string }[];
  oursDiff: string;
  theirsDiff: string;
  hint?: string;
  signs: string[];
}

export const resolverPrompt: Prompt<ResolverFacts> = definePrompt<ResolverFacts>('resolver.md', {
  item: EXAMPLE_ITEM,
  files: [{ path: '', kind: '' }],
  landed: [{ title: '', detail: '' }],
  oursDiff: '',
  theirsDiff: '',
  hint: '',
  signs: [''],
});
