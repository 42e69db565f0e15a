import { CommanderError } from 'commander';
import { stripControlCodes } from '../base/text.js';
import { explainDenial, UserError } from '../base/user-error.js';
import { EXIT } from './exit-codes.js';
import { buildProgram } from './program.js';

// An agent that kills "every node process" must not find us.
process.title = 'supervise';

// A reader that goes away, as `head` does, is no reason to stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = report(explainDenial(error));
}

function report(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.cannotStart;
  if (error instanceof UserError) {
    console.error(stripControlCodes(`supervise: ${error.problem}\n${error.remedy}`));
    return EXIT.cannotStart;
  }
  const detail = error instanceof Error ? error.stack : String(error);
  console.error(
    stripControlCodes(`supervise: internal error. Nothing is lost: the same command carries on.\n${detail}`),
  );
  return EXIT.internalError;
}
