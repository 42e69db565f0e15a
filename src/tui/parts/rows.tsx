import { Transform } from 'ink';
import { createContext, memo, type ReactElement, useContext } from 'react';
import { clip, fit, type Line, toAnsi } from '../../report/terminal/line.js';

export const HasColour = createContext(true);

interface Props {
  lines: readonly Line[];
  columns: number;
  /** Blanks the rest of each row, to cover what is under it. */
  isOpaque?: boolean;
}

/** One row for each line, cut to `columns`. */
export function Rows({ lines, columns, isOpaque }: Props): ReactElement[] {
  const hasColour = useContext(HasColour);
  return lines.map((line, index) => (
    <Row key={index} text={toAnsi((isOpaque ? fit : clip)(line, columns), hasColour)} />
  ));
}

/**
 * Not `Text`: Ink measures that, which doubles the time of a frame, and keeps every string that it has measured for
 * good. A row has been cut to its width already.
 */
const Row = memo(function Row({ text }: { text: string }): ReactElement {
  return <Transform transform={() => text}> </Transform>;
});
