import { execa } from 'execa';
import { type Line, textOf, toAnsi } from '../../report/terminal/line.js';
import { isForPeople } from './output.js';

const CANNOT_RUN = [126, 127];

/** Prints lines: plain into a pipe, and on a terminal in colour, through the pager if they overflow the screen. */
export async function showLines(lines: Line[], { pager = true }: { pager?: boolean } = {}): Promise<void> {
  const text = formatLines(lines);
  const command = (process.env.SUPERVISE_PAGER ?? process.env.PAGER ?? 'less').trim();
  if (
    pager &&
    command !== '' &&
    isForPeople() &&
    process.stdin.isTTY &&
    lines.length >= process.stdout.rows
  ) {
    // Ctrl-C is the pager's to handle. If we ended first, it would share the terminal with the shell.
    const ignore = (): void => {};
    process.on('SIGINT', ignore);
    // An unknown command's complaint is dropped, since the text is then printed as it is.
    const { exitCode = 0 } = await execa('sh', ['-c', command], {
      env: { LESS: `${process.env.LESS ?? 'FX'} -R` },
      input: text,
      stdout: 'inherit',
      stderr: 'ignore',
      reject: false,
    });
    process.off('SIGINT', ignore);
    if (!CANNOT_RUN.includes(exitCode)) return;
  }
  process.stdout.write(text);
}

export function formatLines(lines: Line[]): string {
  const isStyled = isForPeople() && !process.env.NO_COLOR;
  const format = (line: Line): string => (isStyled ? toAnsi(line, true) : textOf(line));
  return lines.map((line) => `${format(line).trimEnd()}\n`).join('');
}
