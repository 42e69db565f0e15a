import type { Command } from 'commander';
import type { Command as ControlCommand } from '../../core/run/commands.js';
import { retryCommand } from '../retry-command.js';
import { collect } from '../run/options.js';
import { withExamples } from './examples.js';

const CONFIG = ['--config <file>', 'the settings file (default: supervise.yaml)'] as const;

export function addItemControls(program: Command): void {
  const add = (usage: string, description: string): Command =>
    program.command(usage).description(description);

  withExamples(
    add('tell <item> <text...>', "send a note to an item's agent, or to its next attempt"),
    'tell 3 "Keep the old API"',
  ).action((item, words) => send({ name: 'tell', item, text: words.join(' ') }));
  add('answer <item> <text...>', "answer a parked item's question").action((item, words) =>
    send({ name: 'answer', item, text: words.join(' ') }),
  );
  add('retry [item]', 'give an item its attempts back')
    .option('--all', 'every item that is parked for its failures')
    .option('--allow <rule>', 'an audit rule that this item may break; repeatable', collect)
    .action((item, flags) => send(retryCommand(item, flags)));
  add('skip <item>', 'leave an item undone in this run').action((item) => send({ name: 'skip', item }));
  add('kill <item>', "end an item's running attempt").action((item) => send({ name: 'kill', item }));
  add('resolve [item]', 'settle a conflict that the agents could not')
    .option('--take <side>', "ours (the green line's side) or theirs (the item's), without asking")
    .option(...CONFIG)
    .action(async (item, options) => (await import('../commands/resolve.js')).resolve(item, options));
  withExamples(add('take <item>', 'finish an item by hand: prints a folder with its work'), 'take 3')
    .option(...CONFIG)
    .action(async (item, options) => (await import('../commands/take.js')).take(item, options));
  add('submit <item>', 'send what is in that folder to the checks')
    .option('--allow-empty', 'the item needs no change')
    .option(...CONFIG)
    .action(async (item, options) => (await import('../commands/take.js')).submit(item, options));
  add('accept <item>', 'let work that --hold keeps waiting land').action((item) =>
    send({ name: 'accept', item }),
  );
  add('reject <item> <text...>', 'send held work back to an agent, and say why').action((item, words) =>
    send({ name: 'reject', item, text: words.join(' ') }),
  );
  add('revert <item>', 'take back a landed item, through the gates, and reopen it')
    .option('--yes', 'do it without asking')
    .action(async (item, options) => {
      process.exitCode = await (await import('../commands/reset.js')).revert(item, options);
    });
}

export function addRunControls(program: Command): void {
  const add = (usage: string, description: string): Command =>
    program.command(usage).description(description);

  add('pause', 'start no new attempts').action(() => send({ name: 'pause' }));
  add('resume', 'go on after a pause').action(() => send({ name: 'resume' }));
  add('stop', 'save what is running, and stop').action(() => send({ name: 'stop' }));
  add('scale <n>', 'change the number of workers').action((n) =>
    send({ name: 'scale', workers: /^\d{1,9}$/.test(n) ? Number(n) : -1 }),
  );
  add('sign <text...>', 'add a standing instruction to every prompt').action((words) =>
    send({ name: 'sign', text: words.join(' ') }),
  );
  add('approve', 'allow the new plan or reset that was proposed after drift').action(() =>
    send({ name: 'approve' }),
  );
  add('dismiss', 'turn that proposal down, and go on as before').action(() => send({ name: 'dismiss' }));
  add('reset [tag]', "revert the fleet's commits since a green tag, and reopen their items")
    .option('--yes', 'do it without asking')
    .action(async (tag, options) => {
      process.exitCode = await (await import('../commands/reset.js')).reset(tag, options);
    });
}

async function send(command: ControlCommand): Promise<void> {
  await (await import('../commands/control.js')).control(command);
}
