import type { StartRequest } from './protocol.js';

const [role, json = ''] = process.argv.slice(2);

// Before any slow import: an agent that kills "every node process" must not find us.
process.title = `supervise ${role}`;
process.stderr.on('error', () => {});

const request: StartRequest = JSON.parse(json);
if (role === 'keeper') await (await import('./restarter.js')).runRestarter(request);
else await (await import('./engine.js')).runEngine(request);
// The channel to the parent would keep us alive.
process.exit();
