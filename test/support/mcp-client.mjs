import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const SUPERVISE = fileURLToPath(new URL('../../bin/supervise.js', import.meta.url));

/** The official client, on a `supervise mcp` that has these variables and no others. */
export async function connect({ cwd, env, args = [] }) {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const transport = new StdioClientTransport({
    command: '/usr/bin/env',
    args: ['-i', ...variables, process.execPath, SUPERVISE, 'mcp', ...args],
    cwd,
  });
  const client = new Client({ name: 'test', version: '1' });
  /** A line of standard output that is not a message ends up here. */
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);

  async function call(name, input = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  }
  return { client, call, errors, pid: transport.pid };
}
