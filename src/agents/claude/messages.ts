import { z } from 'zod';
import type { MessageProtocol } from '../adapter.js';
import { parseObject } from '../json-objects.js';

/** With these, Claude Code reads messages as JSON lines, and prints each one back as it enters the conversation. */
export const MESSAGE_FLAGS = ['--input-format', 'stream-json', '--replay-user-messages'];

const replaySchema = z.object({ type: z.literal('user'), isReplay: z.literal(true), uuid: z.string() });

export const claudeMessages: MessageProtocol = {
  encode(text, uuid) {
    // Claude Code would take a leading slash for one of its own commands, such as /clear.
    const content = text.replace(/^\s*(?=\/)/, 'Message: ');
    return `${JSON.stringify({ type: 'user', uuid, message: { role: 'user', content } })}\n`;
  },
  acknowledgedId: (line) => replaySchema.safeParse(parseObject(line)).data?.uuid,
};
