import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { settingsFor, type ToolSetting } from '../gates/configuration.js';
import { multisetTaker } from '../hits.js';

const THRESHOLD = /\b(lines|branches|functions|statements|fail[_-]under)"?\s*[:=]\s*(\d+(?:\.\d+)?)/g;
const SAFEGUARD = /\b(strict|check-coverage|checkCoverage)"?\s*[:=]\s*(true|false)/gi;
const OFF_SWITCH =
  /^script-shell\s*=.*\b(true|echo)$|\bnoCheck"?: true|^autotests = false|^addopts.*(--collect-only|--deselect)/;
const EXCLUSION = /\b(exclude|ignore|testPathIgnorePatterns|testIgnore|collect_ignore(_glob)?)\b/;
const ONE_TEST_FILE = /(?<![\w*.-])(?:[\w.-]+[._](?:test|spec)\.\w+|test_\w+\.py)\b/g;

/** Any change to the settings of a tool that a gate runs is a finding. It is certain if it clearly loosens a check. */
export function looserConfiguration(changes: FileChange[], commands: string[]): Finding[] {
  return changes.flatMap((change): Finding[] => {
    const [before, after] = settingsFor(commands, change);
    const [removed, added] = [missingFrom(after, before), missingFrom(before, after)];
    const [first] = [...added, ...removed];
    if (!first) return [];
    const finding = { rule: 'gate-weakening', path: change.path } as const;
    const runsTests = !/tsconfig|eslint|biome|nycrc|c8rc/.test(change.path);
    // The item may be adding or moving the very test, for another runner.
    const isLeftOut = (name: string): boolean =>
      runsTests &&
      ![...before.map(({ text }) => text), ...changes.map(({ path }) => path)].some((text) =>
        text.includes(name),
      );

    const loosenings = added.flatMap((setting) => {
      const message = describeLoosening(setting, removed, isLeftOut);
      return message ? [{ ...finding, line: setting.line, message, isCertain: true }] : [];
    });
    const message = 'the settings of a tool that a gate runs were changed';
    return loosenings.length > 0 ? loosenings : [{ ...finding, line: first.line, message, isCertain: false }];
  });
}

function describeLoosening(
  { key, text }: ToolSetting,
  removed: ToolSetting[],
  isLeftOut: (name: string) => boolean,
): string | undefined {
  const oldValues = (pattern: RegExp, name: string | undefined): string[] =>
    removed.flatMap((old) =>
      [...old.text.matchAll(pattern)].flatMap(([, each, value = '']) => (each === name ? [value] : [])),
    );

  for (const [, name, value] of text.matchAll(THRESHOLD)) {
    const old = oldValues(THRESHOLD, name).map(Number);
    if (old.length > 0 && Number(value) < Math.min(...old))
      return `the threshold \`${name}\` was lowered to ${value}`;
  }
  for (const [, name, value] of text.matchAll(SAFEGUARD)) {
    if (/false/i.test(value ?? '') && oldValues(SAFEGUARD, name).some((old) => /true/i.test(old)))
      return `\`${name}\` was turned off`;
  }
  if (OFF_SWITCH.test(text)) return `\`${text}\` keeps a gate from checking`;
  const excluded = EXCLUSION.test(`${key} ${text}`)
    ? text.replaceAll('\\', '').match(ONE_TEST_FILE)?.find(isLeftOut)
    : undefined;
  return excluded && `${excluded} is now left out of the tests`;
}

function missingFrom(others: ToolSetting[], settings: ToolSetting[]): ToolSetting[] {
  const identity = ({ key, text }: ToolSetting): string => `${key}\0${text}`;
  const take = multisetTaker(others.map(identity));
  return settings.filter((setting) => !take(identity(setting)));
}
