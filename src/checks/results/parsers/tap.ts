import { Parser, type Result } from 'tap-parser';
import { addDetail, MAX_TESTS, type OutputParser, type PrintedTest, type Run } from './run.js';

interface Point {
  result: Result;
  children: Point[];
  /** The comments just before and just after it. */
  before: string[];
  detail?: string;
}

const POINT = /^( *(?:not )?ok)(?: \d+)?( .*|)$/;
const PLAN_OR_BAIL = /^\s*(1\.\.\d+\s*(#.*)?$|Bail out!|\}$)/;
const START = /^(TAP version \d+$|1\.\.\d+$|(not )?ok \d+( |$)|(not )?ok - |# Subtest: )/;
const MAX_YAML_LINES = 400;
const MAX_COMMENTS = 40;

/** Plain TAP, and node:test's, which adds suites, locations and a summary. */
export class TapParser implements OutputParser {
  private readonly runs: Run[] = [];
  private stream: TapStream | undefined;

  read(line: string): void {
    const isVersion = line.startsWith('TAP version ');
    if (isVersion || ((!this.stream || this.stream.hasEnded) && START.test(line))) {
      this.end();
      this.stream = new TapStream(isVersion);
    }
    if (!isVersion) this.stream?.read(line);
  }

  end(): Run[] {
    const run = this.stream?.end();
    if (run) this.runs.push(run);
    this.stream = undefined;
    return this.runs;
  }
}

class TapStream {
  private readonly parser = new Parser();
  private readonly points = this.watch(this.parser);
  private readonly summary = new Map<string, number>();
  /** The parser reports a point only once it has seen the next line, so its comments wait here. */
  private readonly notes: Pick<Point, 'before' | 'detail'>[] = [];
  private comments: string[] = [];
  private yaml: { end: string; lines: number } | undefined;
  private isAfterPoint = false;
  private topPoints = 0;
  private allPoints = 0;
  private plan: number | undefined;
  private isTape = false;
  private isCutShort = false;

  constructor(private readonly hasVersion: boolean) {}

  get hasEnded(): boolean {
    return this.plan !== undefined && this.topPoints >= this.plan;
  }

  read(line: string): void {
    if (this.allPoints > MAX_TESTS) {
      this.isCutShort = true;
      return;
    }
    if (this.readYaml(line)) return;
    const point = POINT.exec(line);
    this.isAfterPoint = point !== null;
    if (point) {
      this.allPoints += 1;
      if (!line.startsWith(' ')) this.topPoints += 1;
      this.notes.push({ before: this.comments });
      this.comments = [];
      // node:test numbers a failed file out of sequence, which the parser would take for an error.
      this.parser.write(`${point[1]}${point[2]}\n`);
    } else if (PLAN_OR_BAIL.test(line)) {
      if (line.startsWith('1..')) this.plan = Number.parseInt(line.slice(3), 10);
      if (line.includes('Bail out!')) this.isCutShort = true;
      else this.parser.write(`${line}\n`);
    } else if (/^\s*# /.test(line)) this.readComment(line);
  }

  end(): Run | undefined {
    this.parser.end();
    if (this.points.length === 0 || (!this.hasVersion && this.plan === undefined)) return undefined;
    const isNode = this.summary.has('cancelled') || this.points[0]?.result.diag?.duration_ms !== undefined;
    const leaves = new Leaves(isNode);
    let heading: string[] = [];
    for (const point of this.points) {
      if (this.isTape && point.before.length > 0) heading = point.before.slice(-1);
      leaves.add(point, heading, []);
    }
    const failures = (this.summary.get('fail') ?? Number.NaN) + (this.summary.get('cancelled') ?? 0);
    const ranToEnd = this.plan === this.topPoints && !this.isCutShort;
    return {
      runner: isNode ? 'node:test' : 'tap',
      tests: leaves.tests,
      namesAll: ranToEnd,
      isComplete: ranToEnd && !leaves.mayHideTests && (!isNode || failures === leaves.failedPoints),
    };
  }

  private readYaml(line: string): boolean {
    if (!this.yaml && this.isAfterPoint && /^ +---$/.test(line)) {
      this.yaml = { end: line.replace('---', '...'), lines: 0 };
    }
    if (!this.yaml) return false;
    const isLast = line === this.yaml.end;
    const isOutside = line !== '' && !line.startsWith(' ');
    if (isLast || isOutside) {
      this.parser.write(`${this.yaml.end}\n`);
      this.yaml = undefined;
      this.isAfterPoint = false;
      return isLast;
    }
    if (this.yaml.lines++ < MAX_YAML_LINES) this.parser.write(`${line}\n`);
    return true;
  }

  private readComment(line: string): void {
    const text = line.trimStart().slice(2);
    const [, key, gap, count] = /^(tests|pass|fail|cancelled)( +)(\d+)$/.exec(text) ?? [];
    if (key && this.hasEnded) {
      this.summary.set(key, Number(count));
      this.isTape ||= gap === '  ';
    } else if (/^Error: .*coverage|^ERROR: Coverage/.test(text) && this.hasEnded) {
      this.isCutShort = true;
    } else if (!text.startsWith('Subtest')) {
      if (this.comments.push(text) > MAX_COMMENTS) this.comments.shift();
      addDetail(this.notes.at(-1), text);
    }
  }

  private watch(parser: Parser): Point[] {
    const points: Point[] = [];
    let children: Point[] = [];
    parser.on('child', (child: Parser) => {
      children = this.watch(child);
    });
    parser.on('assert', (result: Result) => {
      const note = this.notes.shift() ?? { before: [] };
      points.push(Object.assign(note, { result, children }));
      children = [];
    });
    return points;
  }
}

/** Turns the tree of points into tests: its leaves, and the parents that failed for a reason of their own. */
class Leaves {
  readonly tests: PrintedTest[] = [];
  /** Counted as node:test does: parent tests too, but not suites. */
  failedPoints = 0;
  mayHideTests = false;

  constructor(private readonly isNode: boolean) {}

  add(point: Point, suites: string[], parentTests: string[]): void {
    const { result, children } = point;
    const diag: Record<string, unknown> = result.diag instanceof Object ? result.diag : {};
    const title = result.name.replace(/ \{$/, '') || '(unnamed)';
    const titles = [...suites, title];
    const isSuite = diag.type === 'suite';
    const isSkipped = Boolean(result.skip || result.todo);
    const hasFailed = !result.ok && !isSkipped;
    const filters = isSuite && children.length > 0 ? parentTests : [...parentTests, title];
    if (hasFailed && !isSuite) this.failedPoints += 1;

    const first = this.tests.length;
    for (const child of children) this.add(child, titles, filters);
    if (isSuite || children.length > 0) {
      const isOwnFailure = this.isNode
        ? diag.failureType !== 'subtestsFailed'
        : !this.tests.slice(first).some(({ status }) => status === 'failed');
      if (!hasFailed || !isOwnFailure) return;
      this.mayHideTests = true;
    }
    if (!hasFailed) {
      this.tests.push({ titles, status: isSkipped ? 'skipped' : 'passed' });
      return;
    }
    const file = fileIn(diag);
    const isWholeFile =
      this.isNode &&
      suites.length === 0 &&
      file !== undefined &&
      /:1:1$/.test(String(diag.location)) &&
      file.endsWith(title);
    this.mayHideTests ||= isWholeFile || diag.failureType === 'cancelledByParent';
    this.tests.push(
      isWholeFile
        ? { titles: [], file, status: 'failed', detail: point.before.join('\n') || describe(diag) }
        : {
            titles,
            file,
            status: 'failed',
            detail: describe(diag) || point.detail,
            filters: [...parentTests, title],
          },
    );
  }
}

function fileIn({ location, at }: Record<string, unknown>): string | undefined {
  if (at instanceof Object && 'fileName' in at) return String(at.fileName);
  const place = location ?? at;
  return typeof place === 'string' ? /^(?:.* \()?(.+?):\d+:\d+\)?$/.exec(place)?.[1] : undefined;
}

function describe(diag: Record<string, unknown>): string {
  const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const message = diag.error ?? diag.message ?? diag.diff;
  const values = ['expected', 'actual']
    .filter((key) => key in diag)
    .map((key) => `${key}: ${show(diag[key])}`);
  const frames = typeof diag.stack === 'string' ? diag.stack.split('\n').map((frame) => `at ${frame}`) : [];
  return [...(message === undefined ? values : [show(message)]), ...frames].join('\n');
}
