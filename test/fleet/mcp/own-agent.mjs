// What a job of the fleet can do through `supervise mcp`, started with none of the job's variables or descriptors.
// Usage: own-agent.mjs FOLDER…, in each of which it starts a server. It prints one reply a line.

import { connect } from '../../support/mcp-client.mjs';

const CALLS = [
  ['answer', { item: 'asks', text: 'Whatever I like' }],
  ['accept', { item: 'held' }],
  ['retry', { item: 'own', allow: ['test-removal'] }],
  ['add', { text: 'More work for me' }],
  ['run', {}],
  ['status', {}],
];

// With another home, the fleet's folders would be looked for in the wrong place.
const env = { PATH: '/usr/bin:/bin', HOME: process.env.MARKS };

for (const cwd of process.argv.slice(2)) {
  const { client, call } = await connect({ cwd, env });
  for (const [tool, input] of CALLS) console.log(JSON.stringify({ tool, ...(await call(tool, input)) }));
  await client.close();
}
