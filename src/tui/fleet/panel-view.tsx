import { memo, type ReactElement } from 'react';
import { fit, gap, retone, span } from '../../report/terminal/line.js';
import type { FrameSize } from '../parts/frame.js';
import { Frame, inside } from '../parts/frame.js';
import { PANEL_KEYS, type Panel } from './panels/panel.js';

interface Props extends FrameSize {
  panel: Panel;
  /** The first row in sight. */
  top: number;
  selected: number;
  isFocused: boolean;
}

export function pageRowsOf(panel: Panel, size: FrameSize): number {
  const { rows } = inside(size);
  return panel.heading && rows > 1 ? rows - 1 : rows;
}

/** Draws only the rows that are in sight, and only when the panel, its size or its cursor has changed. */
export const PanelView = memo(function PanelView({
  panel,
  top,
  selected,
  isFocused,
  ...size
}: Props): ReactElement {
  const { id, title, note, rows } = panel;
  const room = inside(size);
  const pageRows = pageRowsOf(panel, size);
  const heading = panel.heading && pageRows < room.rows ? [[gap(1), ...panel.heading(room.columns - 1)]] : [];
  const body = rows.slice(top, top + pageRows).map((row, offset) => {
    const line = row.draw(room.columns - 1);
    return isFocused && top + offset === selected
      ? retone(fit([span('▸'), ...line], room.columns), 'chosen')
      : [gap(1), ...line];
  });
  const name = [
    span(`[${PANEL_KEYS[id]}] `, 'faint'),
    id === 'needs' ? span(` ${title} `, 'alarm') : span(title, isFocused ? 'title' : 'strong'),
    span(note ? `  ${note}` : '', 'faint'),
  ];
  return (
    <Frame
      {...size}
      title={name}
      corner={rows.length > pageRows ? `${selected + 1}/${rows.length}` : ''}
      tone={isFocused ? 'accent' : id === 'needs' ? 'warn' : 'faint'}
      lines={rows.length > 0 ? [...heading, ...body] : [[span(` ${panel.whenEmpty}`, 'faint')]]}
    />
  );
});
