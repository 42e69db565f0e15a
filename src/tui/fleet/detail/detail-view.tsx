import type { ReactElement } from 'react';
import { type Line, span, spread } from '../../../report/terminal/line.js';
import type { FrameSize } from '../../parts/frame.js';
import { TextFrame } from '../../parts/text-frame.js';
import type { Detail } from './detail.js';

export function DetailView({ detail, ...size }: FrameSize & { detail: Detail }): ReactElement {
  const names = detail.tabs.map(({ name }, index) =>
    index === detail.tabIndex
      ? span(`▸${index + 1} ${name} `, 'chosen')
      : span(` ${index + 1} ${name} `, 'faint'),
  );
  const bar = (columns: number): Line => spread(names, [span(detail.page.label ?? '', 'faint')], columns);
  return <TextFrame {...size} title={detail.title} pager={detail.pager} bar={bar} />;
}
