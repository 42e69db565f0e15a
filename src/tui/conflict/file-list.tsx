import { memo, type ReactElement } from 'react';
import { plural } from '../../base/text.js';
import type { ConflictedFile } from '../../core/conflicts/session.js';
import { fit, retone, span, spread } from '../../report/terminal/line.js';
import { clamp } from '../parts/cursor.js';
import type { FrameSize } from '../parts/frame.js';
import { Frame, inside } from '../parts/frame.js';

interface Props extends FrameSize {
  files: ConflictedFile[];
  selected: number;
}

export const FileList = memo(function FileList({ files, selected, ...size }: Props): ReactElement {
  const { rows, columns } = inside(size);
  const top = clamp(selected - Math.floor(rows / 2), 0, files.length - rows);
  const lines = files.slice(top, top + rows).map((file, offset) => {
    const isSelected = top + offset === selected;
    const name = [
      span(isSelected ? '▸' : ' '),
      file.isResolved ? span('✓ ', 'good') : span('! ', 'warn'),
      span(file.label),
    ];
    const line = spread(name, [span(progressOf(file), 'faint')], columns);
    return isSelected ? retone(fit(line, columns), 'chosen') : line;
  });
  return (
    <Frame
      {...size}
      title={[span('Files', 'strong')]}
      corner={files.length > rows ? `${selected + 1}/${files.length}` : ''}
      tone="faint"
      lines={lines}
    />
  );
});

function progressOf({ isResolved, hunks, kind }: ConflictedFile): string {
  if (isResolved) return kind === 'lock file' ? kind : 'resolved';
  return hunks.length > 0 ? plural(hunks.length, 'hunk') : kind;
}
