import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastObjectIn } from '../../src/agents/json-objects.js';
import { checkPrompts } from '../../src/agents/prompts/check.js';
import { type WorkerFacts, workerPrompt } from '../../src/agents/prompts/worker.js';
import { newItem } from '../../src/core/plan/item.js';
import { scratchFolder } from './harness.js';

const BARE: WorkerFacts = {
  item: newItem({ id: 'parser', title: 'Parse <a> & "{{attempt}}" $&' }),
  attempt: 1,
  signs: [],
  gates: [],
  guarded: [],
  otherItems: [],
  history: [],
  carried: false,
  replies: [],
  hiddenPaths: [],
};

function overriddenWith(template: string | Buffer) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'worker.md'), template);
  return folder;
}

test('text stays as it is, and empty sections are left out', () => {
  const prompt = workerPrompt(BARE, scratchFolder());
  expect(prompt).toContain(BARE.item.title);
  expect(prompt).not.toMatch(/Earlier attempts|Signs|AGENTS\.md|interrupted|undefined|\n\n\n/);
});

test('holds every fact', () => {
  const facts: WorkerFacts = {
    item: newItem({
      id: '@id',
      title: '@title',
      detail: '@detail',
      verify: '@verify',
      touches: ['@touches'],
    }),
    attempt: 2,
    specs: '@specs',
    instructions: '@instructions',
    signs: ['@sign'],
    gates: [{ name: '@gate', run: '@run' }],
    guarded: ['@guarded'],
    otherItems: [{ id: '@other', title: '@its-title' }],
    history: [{ attempt: 1, reason: '@reason', evidence: '@evidence', commit: '@commit' }],
    carried: true,
    replies: [{ question: '@question', answer: '@answer' }],
    hiddenPaths: [],
  };
  const prompt = workerPrompt(facts, scratchFolder());
  const marks = (text: string) => new Set(text.match(/@[\w-]+/g));
  expect(marks(prompt)).toEqual(marks(JSON.stringify(facts)));
  expect(prompt).toMatch(/This is attempt 2\..*Attempt 1: @reason.*already in this worktree/s);
});

test('an agent that echoes its prompt gives no answer by that', () => {
  expect(lastObjectIn(workerPrompt(BARE, scratchFolder()))).toBeUndefined();
});

test.each([
  ['at f (/my app (1)/src/a.js:3)', 'at f (./src/a.js:3)'],
  ['file:///my%20app%20(1)/a.js', './a.js'],
  ['/app/worktrees/1/a.js, cd /app', './a.js, cd .'],
  ['src/app/a.js /application /app.js', 'src/app/a.js /application /app.js'],
])('hides the folders in %s', (instructions, expected) => {
  const hiddenPaths = ['/app', '/app/worktrees/1/', '/my app (1)'];
  expect(workerPrompt({ ...BARE, instructions, hiddenPaths }, overriddenWith('{{instructions}}'))).toBe(
    expected,
  );
});

test.each(['utf8', 'utf16le'] as const)("reads a project's template saved on Windows as %s", (encoding) => {
  const overrides = overriddenWith(Buffer.from('\ufeff{{#item}}{{id}}{{/item}}\r\n{{attempt}}', encoding));
  expect(workerPrompt(BARE, overrides)).toBe('parser\n1');
});

test.each([
  ['a\n{{item.titel}}', /worker\.md:2: unknown placeholder "item.titel".\nDid you mean "item.title"/],
  ['{{#history}}\n{{reason}}\n{{why}}{{/history}}', /worker\.md:3: unknown placeholder "why"/],
  ['{{constructor}}', /unknown placeholder/],
  ['{{> other}}', /unknown placeholder/],
  ['a\n{{#signs}}\n', /worker\.md:2: Unclosed section "signs"/],
  ['\n', /the prompt is empty/],
])('refuses the template %j', (template, message) => {
  expect(() => checkPrompts(overriddenWith(template))).toThrow(message);
});
