import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { shellQuote } from '../../dist/base/text.js';
import { UserError } from '../../dist/base/user-error.js';
import { AUDIT_RULES } from '../../dist/core/attempts/findings.js';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The project's maintainers accepted these commits' content. The rules that compare a commit with the work stay on. */
const KEPT_RULES = ['ignored-source', 'nested-repository', 'undone-work', 'notes-only'];
const ALLOWED = AUDIT_RULES.filter((rule) => !KEPT_RULES.includes(rule));

/** Rewinds the clone to `base` and runs the items. The plan and the settings stay outside it, so no tree holds them. */
export async function runFleet(subject, base, items, { workers, parallel }) {
  const { scratch, root, env, cancelSignal } = subject;
  await subject.checkOut(root, ['-B', 'replay', base]);
  const [plan, config, patches] = ['plan.md', 'supervise.yaml', 'patches'].map((name) => join(scratch, name));
  await writePatches(subject, items, patches);
  writeFileSync(plan, planOf(items, parallel));
  writeFileSync(config, JSON.stringify(settingsOf(subject.settings, patches, workers), null, 2));

  const args = [path('../../bin/supervise.js'), '--plain', '--plan', plan, '--config', config];
  const options = { cwd: root, env: { ...env, PWD: root }, extendEnv: false, reject: false };
  const { exitCode, durationMs } = await execa(process.execPath, args, {
    ...options,
    stdio: ['ignore', 'inherit', 'inherit'],
    cancelSignal,
    forceKillAfterDelay: false,
  });
  cancelSignal.throwIfAborted();
  if (exitCode === 2) throw new UserError('the fleet could not run', 'Its own message, above, says why.');
  const journal = readFileSync(join(root, '.git/supervise/journal.jsonl'), 'utf8');
  return {
    exitCode,
    durationMs,
    events: journal
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  };
}

async function writePatches(subject, items, folder) {
  mkdirSync(folder);
  const write = (name, from, to) =>
    subject.git(['diff-tree', '--patch', '--binary', `--output=${join(folder, name)}`, from, to]);
  for (const [index, { id, from, to, fault }] of items.entries()) {
    await write(`${id}.patch`, from, to);
    if (fault) await write(`${id}.fault.patch`, from, fault.commit);
    writeFileSync(
      join(folder, `${id}.earlier`),
      items
        .slice(0, index)
        .map((item) => `${item.id}\n`)
        .join(''),
    );
  }
}

/** An item comes after the one before it, or with `parallel` only after the last to touch each of its files. */
function planOf(items, parallel) {
  const lastToTouch = new Map();
  const entries = items.map(({ id, title, paths }, index) => {
    const earlier = parallel ? paths.map((file) => lastToTouch.get(file)) : [items[index - 1]?.id];
    const after = [...new Set(earlier)].filter(Boolean);
    for (const file of paths) lastToTouch.set(file, id);
    const words = title.replace(/[^\p{L}\p{N} .,/-]/gu, ' ').trim();
    return `- [ ] Replay ${words}\n  - id: ${id}\n${after.length > 0 ? `  - after: ${after.join(', ')}\n` : ''}`;
  });
  return entries.join('');
}

/** Only what decides how work is checked is taken from the project: a replay never pushes, notifies or asks a model. */
function settingsOf(
  { tags, setup, setupInputs, setupShare, services, keep, copy, gates, slots, batch, isolation, limits },
  patches,
  workers,
) {
  return {
    workers,
    tags,
    agent: { command: `sh ${shellQuote(path('agent.sh'))} ${shellQuote(patches)}` },
    setup: setup === undefined ? 'off' : { run: setup, inputs: setupInputs, share: setupShare },
    services: services.map(({ timeoutMs, ...service }) => ({ ...service, timeout: `${timeoutMs}ms` })),
    gates: gates.map(({ name, run, slot, timeoutMs }) => ({ name, run, slot, timeout: `${timeoutMs}ms` })),
    keep,
    copy,
    slots,
    batch,
    isolation,
    allow: ALLOWED,
    limits: { gateTime: `${limits.gateTimeMs}ms`, replans: 0 },
  };
}
