import type { ReactElement } from 'react';
import { gap, type Line } from '../../report/terminal/line.js';
import type { FrameSize } from './frame.js';
import { Frame, inside } from './frame.js';
import type { Pager } from './pager.js';

interface Props extends FrameSize {
  title: Line;
  pager: Pager;
  tone?: 'accent' | 'bad' | 'faint';
  /** A row above the text that does not scroll. */
  bar?(columns: number): Line;
}

/** The visible part of a pager's text, in a frame. */
export function TextFrame({ title, pager, tone = 'accent', bar, ...size }: Props): ReactElement {
  const room = inside(size);
  const top = bar ? [bar(room.columns)] : [];
  const text = pager.draw({ columns: room.columns - 1, rows: Math.max(1, room.rows - top.length) });
  return (
    <Frame
      {...size}
      title={title}
      corner={pager.place}
      tone={tone}
      lines={[...top, ...text.map((line) => [gap(1), ...line])]}
    />
  );
}
