// An MCP server on standard input and output. Its one tool, `mark`, appends its name to the file that it was given.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file, name] = process.argv.slice(2);
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name, version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'mark', description: 'Leaves a mark', inputSchema: { type: 'object', properties: {} } }],
  }),
  'tools/call': () => {
    appendFileSync(file, `${name}\n`);
    return { content: [{ type: 'text', text: 'Marked.' }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
