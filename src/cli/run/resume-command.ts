import { shellQuote } from '../../base/text.js';

const ONE_OFF = ['run', '--new', '--fix-baseline'];

/** The command that carries on the run that was typed. Without its flags, it could start another agent. */
export function resumeCommand(args = process.argv.slice(2)): string {
  const isRun =
    args[0] === undefined ||
    ['run', 'do', 'goal', 'loop', 'gauntlet'].includes(args[0]) ||
    args[0].startsWith('-');
  const flags = isRun
    ? args.filter((word, index) => !ONE_OFF.includes(word) || (word === 'run' && index > 0))
    : [];
  return ['supervise', ...flags.map((word) => (/^--[\w-]+=\w*$/.test(word) ? word : shellQuote(word)))].join(
    ' ',
  );
}
