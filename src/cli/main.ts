import { CommanderError } from 'commander';
import { isDiskFull } from '../engine/storage/disk.js';
import { EXIT } from './exit-codes.js';
import { reportFailure } from './failure.js';
import { buildProgram } from './program.js';

// An agent that kills "every node process" must not find us.
process.title = 'supervise';

// A reader that goes away, as `head` does, is no reason to stop a run. But lost output must not pass for success.
process.stderr.on('error', () => {});
let lostOutput: unknown;
process.stdout.on('error', (error) => {
  if (isDiskFull(error)) lostOutput = error;
});
process.on('exit', (code) => {
  if (lostOutput && code === 0) process.exitCode = reportFailure(lostOutput);
});

// A failure in a timer or a stream's handler has no caller to catch it.
process.on('uncaughtException', (error) => process.exit(reportFailure(error)));

try {
  await buildProgram().parseAsync();
} catch (error) {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.cannotStart;
  else process.exitCode = reportFailure(error);
}
