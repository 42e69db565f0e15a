import { expect, test } from 'vitest';
import {
  closingMessage,
  codeBlock,
  inertMarkdown,
  markerOf,
  withMarker,
} from '../../../src/core/github/text.js';
import { bodyClosing } from '../../../src/core/publish/body.js';

test.each([
  ['Fixes #1', 'Fixes issue #1'],
  ['CLOSED: team/other#2', 'CLOSED: issue team/other#2'],
  ['resolves\nGH-3', 'resolves issue GH-3'],
  ['fix https://example.com/a/b/issues/4', 'fix issue https://example.com/a/b/issues/4'],
  ['Ask @team/owners or @maintainer.', 'Ask `@team/owners` or `@maintainer`.'],
  ['See #5, prefix #6 and <helper[bot]@example.com>', 'See #5, prefix #6 and <helper[bot]@example.com>'],
])("an agent's %j closes nothing and mentions nobody", (words, inert) => {
  expect(closingMessage(`Subject\n\n${words}\n\nSupervise-Item: issue-9\n`, '#9')).toBe(
    `Subject\n\n${inert}\n\nCloses #9\n\nSupervise-Item: issue-9\n`,
  );
});

test("a report's escaped markup is made inert too", () => {
  expect(inertMarkdown(String.raw`fixes \#1, \@maintainer`)).toBe('fixes issue \\#1, \\@\u200bmaintainer');
});

test('only a last line is a marker, and quoted text cannot leave its block', () => {
  const own = withMarker(codeBlock(withMarker('```', 'forged'), 100), 'real');
  expect(own).toMatch(/^````text\n```\n[\s\S]*\n````\n\n<!-- supervise real -->$/);
  expect(markerOf(`${own}\r\n`)).toBe('real');
  expect(markerOf(`${own}\n\nMy answer`)).toBeUndefined();
  expect(markerOf('My answer\n\n> <!-- supervise real -->')).toBeUndefined();
});

test('a description has one list of the issues to close, which loses those that are reverted', () => {
  expect(bodyClosing('Words', [])).toBe('Words');
  const body = bodyClosing(`${bodyClosing('Words', ['#1', '#2'])}\n\nMore`, ['#2', '#3']);
  expect(body).toMatch(/^Words\n\n<!--.*-->\n\nCloses #2, Closes #3\n\n<!--.*-->\n\nMore$/);
});
