import { execa } from 'execa';
import { z } from 'zod';
import { LIMITS_WITH_FLAGS } from '../../config/limit-table.js';
import { AGENT_NAMES } from '../../core/agents/agent-spec.js';
import { flagOf } from '../run/remembered-flags.js';
import { SELF } from '../self.js';
import { defineTool, name, type Reply, type Tool } from './tool.js';
import { waitForReply } from './wait.js';

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
const EXAMPLES = { count: '', duration: ', such as 90m', size: ', such as 2GB', dollars: ', in dollars' };

const LIMITS = LIMITS_WITH_FLAGS.map(({ setting, help, type }) => [
  setting,
  z.union([name, z.number()]).optional().describe(`A limit: ${help}${EXAMPLES[type]}`),
]);

/** No flag that holds a shell line or turns a check off: a client's leave to start a run is not leave for those. */
const INPUT = {
  workers: z.int().min(0).optional().describe('How many agents work at once'),
  plan: name
    .optional()
    .describe('The plan. Default: that of the unfinished run, or the one in the usual places'),
  target: name.optional().describe('The branch to land on. Default: the one checked out'),
  agent: z.enum(AGENT_NAMES).optional().describe("The agent CLI. Default: the settings'"),
  hold: z.boolean().optional().describe('If true, work that has passed the gates waits to be accepted'),
  new: z.boolean().optional().describe('Leave the unfinished run behind, and start afresh'),
  dryRun: z.boolean().optional().describe('Show what would run and what it would bill, and start nothing'),
  ...(Object.fromEntries(LIMITS) as Record<string, z.ZodOptional<z.ZodType<string | number>>>),
};

const STILL_STARTING = 'The run is still starting. Call run again to go on waiting, or see status.';

export function runTool(config: string | undefined): Tool {
  /** A start that outlasted its call. It is kept until it has succeeded, or its failure has been told. */
  let slow: Promise<Reply> | undefined;
  return defineTool({
    name: 'run',
    description:
      'Start a run of the plan in the background, or carry on with the unfinished one. It launches agents, which ' +
      'may be billed, and goes on after this chat has ended. Returns once it has started: follow it with status.',
    effect: 'decides',
    input: INPUT,
    async call(flags) {
      const start = slow ?? startRun({ ...flags, config });
      const reply = await waitForReply(start);
      slow = reply ? undefined : start;
      void slow?.then(({ isError }) => {
        if (!isError && slow === start) slow = undefined;
      });
      return reply ?? STILL_STARTING;
    },
  });
}

/**
 * Through the command itself, in a session of its own. Once that has exited, the run is no descendant of this server,
 * so a client that kills the server's group or its tree of processes does not reach it.
 */
async function startRun(flags: Record<string, string | number | boolean | undefined>): Promise<Reply> {
  const args = Object.entries(flags).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? flagOf(flag) : `${flagOf(flag)}=${value}`;
  });
  const [node, script] = SELF;
  const { all, failed, shortMessage } = await execa(node, [script, 'run', '--detach', ...args], {
    stdin: 'ignore',
    all: true,
    detached: true,
    cleanup: false,
    reject: false,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  return { text: all || (shortMessage ?? 'The run has ended already: see status.'), isError: failed };
}
