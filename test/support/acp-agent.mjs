// An ACP agent on the official SDK, which follows the script in $ACP_SCRIPT. See acp.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { agent, methods, ndJsonStream, RequestError } from '@agentclientprotocol/sdk/unstable';

const script = JSON.parse(process.env.ACP_SCRIPT);
const { SUPERVISE_ROLE: role, SUPERVISE_ITEM: item } = process.env;
const turns = script[role] ?? script[item] ?? script.turns;
const sessionId = 'one';
let calls = 0;
let cancellation;

/** Standard error goes to the log, where tests read what the agent was sent. */
const note = (method, params) => console.error(`got ${method} ${JSON.stringify(params)}`);

function fail({ code, message, data }) {
  throw new RequestError(code, message, data);
}

async function call(client, { run, ask, ...fields }) {
  const toolCallId = `call-${++calls}`;
  const toolCall = { toolCallId, kind: 'execute', title: run, status: 'pending', ...fields };
  const update = (more) => client.notify(methods.client.session.update, { sessionId, update: more });
  await update({ sessionUpdate: 'tool_call', ...toolCall });
  if (ask) {
    const kinds = ['allow_always', 'reject_always', 'allow_once', 'reject_once'];
    const options = kinds.map((kind, index) => ({ optionId: String(index), name: kind, kind }));
    const { outcome } = await client.request(methods.client.session.requestPermission, {
      sessionId,
      toolCall: { toolCallId },
      options,
    });
    note('permission', kinds[outcome.optionId]);
    if (kinds[outcome.optionId] !== 'allow_once') return;
  }
  const child = spawn('sh', ['-c', run], { detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  await update({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: code === 0 ? 'completed' : 'failed',
    content: [{ type: 'content', content: { type: 'text', text: output } }],
  });
}

async function takeTurn({ params, client }) {
  note('prompt', params.prompt[0].text.slice(-300));
  const cancelled = new Promise((resolve) => {
    cancellation = resolve;
  });
  const update = (more) => client.notify(methods.client.session.update, { sessionId, update: more });
  for (const step of turns.shift() ?? []) {
    if (step.run) await call(client, step);
    if (step.say)
      await update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: step.say } });
    if (step.update) await update(step.update);
    if (step.print) console.log(step.print);
    if (step.awaitCancel) await cancelled;
    if (step.hang) await new Promise(() => setInterval(() => {}, 1000));
    if (step.error) fail(step.error);
    if ('exit' in step) process.exit(step.exit);
    if (step.stopReason) return { stopReason: step.stopReason, usage: step.usage };
  }
  return { stopReason: 'end_turn' };
}

agent({ name: 'scripted' })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: 1,
    agentInfo: { name: 'scripted', version: '1.2.3' },
    authMethods: [{ id: 'login', name: 'Run scripted login' }],
    agentCapabilities: { sessionCapabilities: { additionalDirectories: {} } },
  }))
  .onRequest(methods.agent.session.new, ({ params }) => {
    note('session', params);
    if (script.sessionError) fail(script.sessionError);
    const availableModes = ['default', 'yolo'].map((id) => ({ id, name: id }));
    return { sessionId, modes: { currentModeId: 'yolo', availableModes } };
  })
  .onRequest(methods.agent.session.setMode, ({ params }) => {
    note('mode', params.modeId);
    return {};
  })
  .onRequest(methods.agent.session.prompt, takeTurn)
  .onNotification(methods.agent.session.cancel, () => {
    note('cancel', sessionId);
    cancellation?.();
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
