import type { AgentSession } from '../../agents/session.js';

/** Hands a running worker the notes that the user sends after its prompt was made. */
export class NoteDelivery {
  private readonly deliveries: Promise<boolean>[] = [];

  /** `unsent` gives all the notes that the prompt lacks, oldest first. */
  constructor(
    private readonly session: Pick<AgentSession, 'send'>,
    private readonly unsent: () => readonly string[],
    private readonly log: (text: string) => void,
  ) {}

  sendNew(): void {
    for (const text of this.unsent().slice(this.deliveries.length)) {
      this.log(`Your note: ${text}\n`);
      this.deliveries.push(this.session.send(text).catch(() => false));
    }
  }

  /** Call once the agent is gone. */
  async hasMissedAny(): Promise<boolean> {
    return (
      (await Promise.all(this.deliveries)).includes(false) || this.unsent().length > this.deliveries.length
    );
  }
}
