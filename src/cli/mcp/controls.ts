import { z } from 'zod';
import { AUDIT_RULES } from '../../core/attempts/findings.js';
import { requestStop } from '../../engine/control/client.js';
import { waitForRelease } from '../../engine/control/liveness.js';
import { addItem } from '../commands/add.js';
import { deliverCommand } from '../commands/control.js';
import { currentRepository } from '../current-repository.js';
import { retryCommand } from '../retry-command.js';
import { defineTool, item, type Tool } from './tool.js';
import { waitForReply } from './wait.js';

/** An answer has no limit of its own, and must fit into one request to the supervisor. */
const MAX_TEXT_CHARACTERS = 100_000;

const text = z.string().max(MAX_TEXT_CHARACTERS);

export function controlTools(config: string | undefined): Tool[] {
  return [
    defineTool({
      name: 'add',
      description:
        'Add an item to the plan. A live run takes it up. Between runs, a plan of GitHub issues gets a new issue.',
      effect: 'steers',
      input: { text: text.describe('The first line is the title, and the rest the detail') },
      call: ({ text }) => addItem(text, { config }),
    }),
    defineTool({
      name: 'tell',
      description: "Send a note from the user to an item's running agent, or else to its next attempt.",
      effect: 'steers',
      input: { item, text },
      call: (input) => deliverCommand({ name: 'tell', ...input }),
    }),
    defineTool({
      name: 'answer',
      description: "Give the user's answer to a parked item's question. The item then goes on.",
      effect: 'steers',
      input: { item, text },
      call: (input) => deliverCommand({ name: 'answer', ...input }),
    }),
    defineTool({
      name: 'retry',
      description: 'Give a parked or skipped item its attempts back. Takes either item or all.',
      effect: 'decides',
      input: {
        item: item.optional(),
        all: z.boolean().optional().describe('Every item that is parked for its failures'),
        allow: z
          .array(z.enum(AUDIT_RULES))
          .max(AUDIT_RULES.length)
          .optional()
          .describe('Audit rules that the item may break. Only if the user says so'),
      },
      call: ({ item, ...flags }) => deliverCommand(retryCommand(item, flags)),
    }),
    defineTool({
      name: 'skip',
      description: 'Leave an item undone in this run. Its running attempt is ended.',
      effect: 'decides',
      input: { item },
      call: (input) => deliverCommand({ name: 'skip', ...input }),
    }),
    defineTool({
      name: 'accept',
      description: 'Let held work land, once the user has said yes to it.',
      effect: 'decides',
      input: { item },
      call: (input) => deliverCommand({ name: 'accept', ...input }),
    }),
    defineTool({
      name: 'reject',
      description: "Send held or queued work back to an agent, with the user's reason.",
      effect: 'decides',
      input: { item, text },
      call: (input) => deliverCommand({ name: 'reject', ...input }),
    }),
    defineTool({
      name: 'pause',
      description: 'Start no new attempts. Those that are running finish and land.',
      effect: 'steers',
      input: {},
      call: () => deliverCommand({ name: 'pause' }),
    }),
    defineTool({
      name: 'resume',
      description: 'Go on after a pause. For a run that has stopped, use run.',
      effect: 'steers',
      input: {},
      call: () => deliverCommand({ name: 'resume' }),
    }),
    defineTool({
      name: 'stop',
      description: 'Save the running work, and stop the run. The tool run carries on with it.',
      effect: 'decides',
      input: {},
      call: stop,
    }),
  ];
}

/** Waits for the run to release its locks, so that `run` can follow at once. */
async function stop(): Promise<string> {
  const { paths } = await currentRepository();
  const { reply, pids } = await requestStop(paths);
  if (pids.length === 0) return reply;
  const hasStopped = await waitForReply(waitForRelease(paths, pids));
  return `${reply}\n${hasStopped ? 'It has stopped.' : 'It has not stopped yet: see status.'}`;
}
