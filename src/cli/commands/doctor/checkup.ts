import { oneLine } from '../../../base/text.js';
import { UserError } from '../../../base/user-error.js';
import { wrap } from '../../../report/terminal/width.js';
import { explainFailure } from '../../failure.js';
import { outputColumns } from '../../terminal/output.js';

const LABEL_COLUMNS = 9;
const MAX_DETAIL_LINES = 12;

/** Prints one aligned line a check, as each ends. Only a fault would keep a run from working. */
export class Checkup {
  faults = 0;
  /** What would not stop a run, but make its result worthless. */
  readonly warnings: string[] = [];

  constructor(private readonly redact: (text: string) => string) {}

  pass(label: string, text: string): void {
    this.row('ok', label, text);
  }

  note(label: string, text: string, remedy?: string): void {
    this.row('note', label, text, remedy);
  }

  warn(label: string, text: string, remedy: string): void {
    this.warnings.push(text);
    this.row('WARN', label, text, remedy);
  }

  fail(label: string, problem: string, remedy: string, evidence = ''): void {
    this.faults += 1;
    const lines = evidence.split('\n').filter(Boolean).slice(-MAX_DETAIL_LINES);
    this.row('FAIL', label, problem, ...lines.map((line) => `| ${line}`), remedy);
  }

  /** Runs a check that refuses as a run's start does. The result is absent after a fault. */
  async try<Result>(label: string, check: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await check();
    } catch (cause) {
      const error = explainFailure(cause);
      if (!(error instanceof UserError)) throw error;
      const [problem = '', ...more] = error.problem.split('\n');
      this.fail(label, problem, error.remedy, more.join('\n'));
      return undefined;
    }
  }

  private row(verdict: string, label: string, text: string, ...details: (string | undefined)[]): void {
    const start = `${verdict.padEnd(4)}  ${label.padEnd(LABEL_COLUMNS)}  `;
    const texts = [oneLine(text, 600), ...details.flatMap((detail) => (detail ? oneLine(detail, 400) : []))];
    const rows = texts.flatMap((each) =>
      wrap(this.redact(each), Math.max(20, outputColumns() - start.length)),
    );
    for (const [index, row] of rows.entries())
      console.log((index === 0 ? start : ' '.repeat(start.length)) + row.trimEnd());
  }
}
