import { join } from 'node:path';
import { z } from 'zod';
import { parseObject } from '../json-objects.js';
import { count } from '../stream/event-line.js';
import { FileTail, namesIn } from '../stream/tail.js';
import type { TokenCounter } from '../stream/token-counter.js';
import type { AgentEvent } from '../types.js';
import { usageOf } from './events.js';

const replySchema = z.object({
  id: z.string(),
  tokens: z.object({ input: count, cached: count, total: count }),
});

/** Gemini CLI's files on one session and its subagents. Only they hold live tokens. */
export class Chats {
  private folder?: string;
  private readonly tails = new Map<string, FileTail>();

  constructor(
    private readonly home: string,
    private readonly session: string,
    private readonly tokenCounter: TokenCounter,
  ) {}

  poll(): AgentEvent[] {
    for (const path of this.files()) if (!this.tails.has(path)) this.tails.set(path, new FileTail(path));
    const events: AgentEvent[] = [];
    for (const tail of this.tails.values()) {
      for (const line of tail.newLines()) {
        const reply = replySchema.safeParse(parseObject(line)).data;
        if (reply) events.push(...this.tokenCounter.request(reply.id, usageOf(reply.tokens)));
      }
    }
    return events;
  }

  private files(): string[] {
    const projects = join(this.home, 'tmp');
    this.folder ??= namesIn(projects)
      .map((project) => join(projects, project, 'chats'))
      .find((folder) => this.ownFiles(folder).length > 0);
    if (!this.folder) return [];
    const subagents = join(this.folder, this.session);
    return [...this.ownFiles(this.folder), ...namesIn(subagents).map((name) => join(subagents, name))];
  }

  private ownFiles(folder: string): string[] {
    const names = namesIn(folder).filter((name) => name.endsWith(`-${this.session.slice(0, 8)}.jsonl`));
    return names.map((name) => join(folder, name));
  }
}
