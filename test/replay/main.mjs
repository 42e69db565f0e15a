// Replays the last commits of any local git repository as a plan, and checks the fleet's verdicts against fresh clones.
// docs/replay.md has the method.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../../dist/base/user-error.js';
import { seedFaults } from './faults.mjs';
import { runFleet } from './fleet.mjs';
import { itemsOf } from './history.mjs';
import { judge, print } from './results.mjs';
import { Subject } from './subject.mjs';

const USAGE = `Usage: npm run replay -- PATH [--commits N] [--gate LINE]… [--setup LINE] [--config FILE]
                          [--workers N] [--parallel] [--seed N] [--keep]`;

const interrupt = new AbortController();
for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'])
  process.on(signal, () => interrupt.abort(new UserError(`stopped by ${signal}`, 'Nothing was judged.')));

try {
  process.exitCode = await replay(readOptions());
} catch (caught) {
  const error = interrupt.signal.reason ?? caught;
  if (!(error instanceof UserError || error.code?.startsWith('ERR_PARSE_ARGS'))) throw error;
  console.error(`replay: ${error.problem ?? error.message}\n${error.remedy ?? USAGE}`);
  process.exitCode = 2;
}

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commits: { type: 'string', default: '20' },
      workers: { type: 'string', default: '4' },
      seed: { type: 'string', default: '1' },
      gate: { type: 'string', multiple: true },
      setup: { type: 'string' },
      config: { type: 'string' },
      parallel: { type: 'boolean' },
      keep: { type: 'boolean' },
    },
  });
  if (positionals.length !== 1) throw new UserError('name one repository', USAGE);
  const count = (name) => {
    if (/^[1-9]\d*$/.test(values[name])) return Number(values[name]);
    throw new UserError(`--${name}: expected a whole number of at least 1, but got "${values[name]}"`, USAGE);
  };
  // npm runs a script in the package's folder.
  const typed = (path) => path && resolve(process.env.INIT_CWD ?? '.', path);
  const numbers = { commits: count('commits'), workers: count('workers'), seed: count('seed') };
  return { ...values, ...numbers, path: typed(positionals[0]), config: typed(values.config) };
}

async function replay(options) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-replay-')));
  try {
    const subject = await Subject.open(options, scratch, interrupt.signal);
    const { base, items } = await itemsOf(subject, options.commits);
    await seedFaults(subject, items, options.seed);
    const run = await runFleet(subject, base, items, options);
    const results = await judge(subject, items, run);
    print(subject, items, run, results);
    return results.isClean ? 0 : 1;
  } finally {
    if (options.keep) console.log(`\nThe clone, the plan and the logs are in ${scratch}`);
    else rmSync(scratch, { recursive: true, force: true });
  }
}
