import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { addTest } from '../parsers/run.js';
import type { TestStatus } from '../test-results.js';

export interface JunitCase {
  suites: string[];
  className: string;
  name: string;
  file: string | undefined;
  status: TestStatus;
  message: string | undefined;
  detail: string | undefined;
}

export interface JunitReport {
  cases: JunitCase[];
  /** Whether a suite counts more failures than it names, or has an error of its own. */
  hasUnnamedFailures: boolean;
}

/** Attributes are under `@name`, text under `#text`, and every child element is in a list. */
type Element = Record<string, unknown>;

const MAX_DETAIL_CHARACTERS = 8000;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  // Entities are decoded below, so that a document can't define its own.
  processEntities: false,
  cdataPropName: '#cdata',
  stopNodes: ['*.system-out', '*.system-err'],
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** Undefined if the text is no JUnit report, or only the start of one. */
export function parseJunit(xml: string): JunitReport | undefined {
  try {
    if (XMLValidator.validate(xml) !== true) return undefined;
    const document: Element = parser.parse(xml);
    const roots = [...childrenOf(document, 'testsuites'), ...childrenOf(document, 'testsuite')];
    const report: JunitReport = { cases: [], hasUnnamedFailures: false };
    for (const root of roots) addSuite(root, 'testsuites' in document ? [] : namesOf(root), report);
    return roots.length > 0 ? report : undefined;
  } catch {
    return undefined;
  }
}

function addSuite(suite: Element, suites: string[], report: JunitReport): void {
  let problemCount = 0;
  for (const element of childrenOf(suite, 'testcase')) {
    const problems = [...childrenOf(element, 'failure'), ...childrenOf(element, 'error')];
    const [problem] = problems;
    const isSkipped =
      'skipped' in element || /^(disabled|notrun|skipped)$/.test(attribute(element, 'status') ?? '');
    problemCount += problems.length;
    addTest(report.cases, {
      suites,
      className: attribute(element, 'classname') ?? '',
      name: attribute(element, 'name') ?? '',
      file: attribute(element, 'file') ?? attribute(suite, 'file'),
      status: problem ? 'failed' : isSkipped ? 'skipped' : 'passed',
      message: problem && attribute(problem, 'message'),
      detail: problem && shortened(textOf(problem)),
    });
  }
  const inner = childrenOf(suite, 'testsuite');
  for (const each of inner) addSuite(each, [...suites, ...namesOf(each)], report);
  // mocha counts each failure under `errors`, and some tools count one under both.
  const counted = Math.max(...['failures', 'errors'].map((name) => Number(attribute(suite, name) ?? 0)));
  report.hasUnnamedFailures ||=
    'error' in suite || 'failure' in suite || (inner.length === 0 && counted > problemCount);
}

function namesOf(suite: Element): string[] {
  const name = attribute(suite, 'name');
  return name ? [name] : [];
}

function childrenOf(element: Element, name: string): Element[] {
  const children = element[name];
  return Array.isArray(children) ? children : [];
}

function attribute(element: Element, name: string): string | undefined {
  const value = element[`@${name}`];
  return typeof value === 'string' ? decodeEntities(value) : undefined;
}

function textOf(element: Element): string {
  const sections = childrenOf(element, '#cdata').map((section) => String(section['#text'] ?? ''));
  return [decodeEntities(String(element['#text'] ?? '')), ...sections].join('');
}

/** Most languages put the error first, and Python puts it last. */
function shortened(text: string): string {
  const half = MAX_DETAIL_CHARACTERS / 2;
  return text.length > MAX_DETAIL_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text;
}

function decodeEntities(text: string): string {
  const named: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
  return text.replace(
    /&(?:(lt|gt|amp|quot|apos)|#(x[\da-fA-F]{1,5}|\d{1,6}));/g,
    (_, name?: string, code?: string) =>
      name ? (named[name] ?? '') : String.fromCodePoint(Number(`0${code}`)),
  );
}
