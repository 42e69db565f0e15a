import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { shareSettings } from '../../src/remote/shared-settings.js';

function load(text: string, flags = {}) {
  const root = mkdtempSync(join(tmpdir(), 'supervise-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'supervise.yaml'), text);
  return loadSettings(root, flags, root);
}

const escalation = (text: string, flags = {}) => load(text, flags).escalate;

test('an ACP line serves wherever an agent is named, also on a remote host', () => {
  const settings = load(`
agent: {acp: a, env: {MODE: fast, API_KEY: sk-0123456789abcdef}}
agents: {other: {acp: b}}
fallback: {acp: c}
escalate: {acp: d}
roles: {scheduler: {acp: e}}
jury: {reviewer: [{acp: f}, claude]}`);
  expect(settings.roles).toMatchObject({ scheduler: { acp: 'e' }, resolver: { acp: 'a' } });

  const shared = shareSettings(settings);
  expect(shared.agent).toEqual({ acp: 'a', env: { MODE: 'fast' } });
  expect([shared.agents.other, shared.fallback, shared.escalate, shared.reviewers[0]]).toEqual(
    ['b', 'c', 'd', 'f'].map((acp) => ({ acp, env: {} })),
  );
});

test.each([
  ['agent: {use: claude, args: [-x]}\nescalate: opus', { use: 'claude', model: 'opus', args: ['-x'] }],
  ['agent: {command: mine}\nescalate: claude', { use: 'claude', args: [] }],
  ['agents: {big: {command: large}}\nescalate: big', { command: 'large' }],
  ['escalate: {use: claude, model: opus}', { use: 'claude', model: 'opus', args: [] }],
])('%j', (text, spec) => {
  expect(escalation(text)).toEqual({ ...spec, env: {} });
});

test("a model is for the file's agent, and not for a flag's", () => {
  expect(escalation('escalate: opus', { agentCommand: 'mine' })).toBeUndefined();
});

test.each([
  ['agent: {command: mine}\nescalate: opus', /:2: escalate: "opus" reads as a model/],
  ['escalate:\n  use: claude\n  modle: opus', /:3: unknown key "escalate.modle"\nDid you mean "model"/],
  ['escalate: {use: nobody}', /:1: escalate.use: expected the name of an agent CLI/],
  ['agents: {two words: claude}', /:1: agents.*expected one-word names/],
])('%j is refused', (text, message) => {
  expect(() => escalation(text)).toThrow(message);
});
