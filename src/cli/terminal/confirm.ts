import { createInterface } from 'node:readline/promises';

/** The first letter of the answer, in lower case. Ctrl-C and the end of input read as "n". */
export async function askLetter(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('n')));
  try {
    const answer = await Promise.race([terminal.question(`${question} `).catch(() => 'n'), closed]);
    return answer.trim().charAt(0).toLowerCase();
  } finally {
    terminal.close();
  }
}
