/** GitHub's limit is 65,536 characters. Counting UTF-16 units errs on the safe side. */
export const MAX_BODY_CHARACTERS = 65_000;

const REPORT = /<!-- supervise report (\w+) -->[\s\S]*?\n<!-- end of supervise report \1 -->/g;
const CLOSINGS = /<!-- supervise issues -->[\s\S]*?\n<!-- end of supervise issues -->/;
/** This many leave room for the report. The commits close the rest. */
const MAX_CLOSINGS = 1000;
const CUT = '\n\n… The rest does not fit here. All of it is in `supervise report`.';

/**
 * A pull request's text with this run's report in it. What people wrote stays, and so do earlier runs' reports that
 * fit.
 */
export function bodyWith(body: string, run: string, report: string): string {
  const wrap = (text: string): string =>
    `<!-- supervise report ${run} -->\n\n${text}\n\n<!-- end of supervise report ${run} -->`;
  const reports = [...body.matchAll(REPORT)];
  const own = reports.find(([, id]) => id === run)?.[0];
  const earlier = reports.map(([text]) => text).filter((text) => text !== own);
  const place = (rest: string, text: string): string =>
    own === undefined ? `${rest}\n\n${wrap(text)}`.trimStart() : rest.replace(own, () => wrap(text));

  let rest = body;
  for (const oldest of earlier)
    if (place(rest, report).length > MAX_BODY_CHARACTERS) rest = rest.replace(oldest, '');
  return place(rest, cutTo(report.trimEnd(), MAX_BODY_CHARACTERS - place(rest, '').length));
}

/** The text with one list of the issues that the merge is to close, in place of any earlier list. */
export function bodyClosing(body: string, issues: readonly string[]): string {
  const lines = issues.slice(0, MAX_CLOSINGS).map((issue) => `Closes ${issue}`);
  const list = `<!-- supervise issues -->\n\n${lines.join(', ')}\n\n<!-- end of supervise issues -->`;
  if (CLOSINGS.test(body)) return body.replace(CLOSINGS, list);
  return issues.length === 0 ? body : `${body}\n\n${list}`.trimStart();
}

/** At a line's end, and outside any fenced block. */
function cutTo(report: string, room: number): string {
  if (report.length <= room) return report;
  let kept = 0;
  let end = 0;
  let fence: string | undefined;
  for (const line of report.split('\n')) {
    end += line.length + 1;
    if (end + CUT.length > room) break;
    fence = fence === undefined ? /^`{3,}/.exec(line)?.[0] : line === fence ? undefined : fence;
    if (fence === undefined) kept = end;
  }
  return report.slice(0, kept).trimEnd() + CUT;
}
