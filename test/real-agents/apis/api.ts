export interface Turn {
  /** What the conversation was opened with. */
  prompt: string;
  /** How many replies it has had. */
  index: number;
  tools: string[];
  /** The output of the last tool call. */
  output: string;
  /** The whole request. */
  body;
}

type ToolCall = { tool: string; input: object };
/** Only the Messages API is scripted to make several `calls` at once. */
export type Answer = { text: string } | ToolCall | { calls: ToolCall[] };
export type Refusal = { status: number; error: object; headers?: Record<string, string> };

/** What one reply costs. `input` leaves out `cached`, and `output` includes `reasoning`. */
export interface Bill {
  serial: number;
  input: number;
  cached: number;
  output: number;
  reasoning: number;
}

/** One vendor's wire format. */
export interface Api {
  path: RegExp;
  turnOf(body): Omit<Turn, 'body'>;
  /** The server-sent events of a reply. An object's `type` names its event. */
  stream(answer: Answer, bill: Bill, body): (object | string)[];
}

/** The text of a message, be it a string or a list of parts. */
export const textOf = (content): string =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('\n');
