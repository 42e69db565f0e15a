import { slug } from '../../../core/plan/item.js';
import { isValidId } from '../../ids.js';
import { type Ordinal, ordinalOf } from '../ordinals.js';
import { labelOf } from '../title.js';
import { shownText } from './cells.js';
import type { StatusRow } from './find.js';

export interface RowName {
  title: string;
  /** From the id column, or from before the title. */
  label?: string;
  ordinal?: Ordinal;
  /** What the title's cell has before the title. */
  lead: string;
}

export function rowName({ table: { columns }, cells }: StatusRow): RowName {
  const text = shownText(cells[columns.title]);
  const id = columns.id === undefined ? '' : shownText(cells[columns.id]).replace(/^#|\.$/g, '');
  if (/[\p{L}\p{N}]/u.test(id))
    return {
      title: text,
      label: isValidId(id) ? id : slug(id),
      ordinal: ordinalOf(`${id}:`, 'item'),
      lead: '',
    };
  const label = labelOf(text);
  const ordinal = ordinalOf(text, 'item');
  const title = label?.rest ?? text;
  return { title, label: label?.name, ordinal, lead: text.slice(0, text.length - title.length) };
}
