import type { StartOrder } from './protocol.js';

const [role, json = ''] = process.argv.slice(2);

// Before any slow import: an agent that kills "every node process" must not find us.
process.title = `supervise ${role}`;
process.stderr.on('error', () => {});

const order: StartOrder = JSON.parse(json);
if (role === 'keeper') await (await import('./restarter.js')).runRestarter(order);
else await (await import('./engine.js')).runEngine(order);
// The channel to the parent would keep us alive.
process.exit();
