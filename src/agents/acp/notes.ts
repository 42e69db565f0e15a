import { rmSync } from 'node:fs';
import { takeEndedCall } from '../ended-calls.js';
import { takeNotes } from '../inbox.js';
import type { AgentRequest } from '../types.js';

/** For an agent to report the end of a command that the supervisor has ended. */
const NOTICE_MS = 5000;

/** What the model must be told in a further turn: the user's notes, and commands that the agent waits for in vain. */
export class Notes {
  private readonly texts: string[] = [];
  private sentCount = 0;
  private endedCalls: { id: string; text: string; at: number }[] = [];

  constructor(private readonly request: Pick<AgentRequest, 'role' | 'env' | 'prompt'>) {
    // An agent may number its calls from 1 at each launch, and an earlier launch may have left one's record.
    const folder = request.env.SUPERVISE_ENDED_CALLS;
    if (folder) rmSync(folder, { recursive: true, force: true });
  }

  /** Whether any note awaits the next turn. */
  collect(): boolean {
    const { role, env } = this.request;
    try {
      const text = takeNotes(role === 'worker' ? env.SUPERVISE_INBOX : undefined);
      if (text) this.texts.push(text);
    } catch {
      // The agent has removed its inbox. The note counts as missed, and the next attempt gets it.
    }
    return this.texts.length > this.sentCount;
  }

  /** Whether one of these calls has outlasted its command. If so, the next turn says why that was ended. */
  collectStuck(openIds: string[], now = performance.now()): boolean {
    this.endedCalls = this.endedCalls.filter(({ id }) => openIds.includes(id));
    for (const id of openIds) {
      const text = takeEndedCall(this.request.env, id);
      if (text) this.endedCalls.push({ id, text, at: now });
    }
    if (!this.endedCalls.some(({ at }) => now - at >= NOTICE_MS)) return false;
    this.texts.push(...this.endedCalls.splice(0).map(({ text }) => text));
    return true;
  }

  /** The prompt, with every note so far. */
  whole(): string {
    this.sentCount = this.texts.length;
    return [this.request.prompt, ...this.texts].join('\n');
  }

  unsent(): string[] {
    const texts = this.texts.slice(this.sentCount);
    this.sentCount = this.texts.length;
    return texts;
  }
}
