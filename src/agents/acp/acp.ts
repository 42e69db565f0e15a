import { DEFAULT_MAX_MESSAGE_BYTES } from '@agentclientprotocol/sdk';
import type { AcpSpec, Invocation } from '../adapter.js';
import type { AgentRequest } from '../types.js';
import { Conversation } from './conversation.js';
import { AcpStream } from './stream.js';

/** Any shell line that speaks the Agent Client Protocol on its standard input and output. */
export function startAcp(spec: AcpSpec, request: AgentRequest): Invocation {
  const stream = new AcpStream(request, spec.prices);
  const conversation = new Conversation(request, stream);
  return {
    command: ['sh', '-c', spec.acp],
    env: { ...request.env, ...spec.env },
    shellTools: ['execute'],
    maxLineCharacters: DEFAULT_MAX_MESSAGE_BYTES,
    dialogue: conversation,
    reader: {
      read: (line, source) => (source === 'stdout' ? conversation.receive(line) : stream.stderr(line)),
      poll: () => conversation.poll(),
      finish: (exit) => stream.finish(exit),
    },
  };
}
