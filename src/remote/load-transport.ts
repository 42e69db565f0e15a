import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assetPath } from '../base/asset-path.js';
import { oneLine, shellQuote } from '../base/text.js';
import { messageOf, UserError } from '../base/user-error.js';
import type { Transport } from './transport.js';

const CLOSE_GRACE_MS = 1000;

/** Throws unless Temporal's SDK is installed. It loads none of it. */
export function requireTemporal(): void {
  const manifest = assetPath('package.json');
  const packages: string = JSON.parse(readFileSync(manifest, 'utf8')).config.temporal;
  try {
    for (const pinned of packages.split(' ')) createRequire(manifest).resolve(pinned.replace(/@[\d.]+$/, ''));
  } catch {
    const folder = assetPath('.');

    throw new UserError(
      "remote workers need Temporal's SDK, which a default install leaves out",
      folder.includes(`${sep}node_modules${sep}`)
        ? `Install it beside supervise (add --global if supervise is): npm install ${packages}`
        : `Install it: npm --prefix ${shellQuote(folder)} run install:temporal`,
    );
  }
}

/** Opens one end of the transport. */
export async function connectTo<End>(
  address: string,
  open: (transport: Transport) => Promise<End>,
): Promise<End> {
  requireTemporal();
  const { transport }: { transport: Transport } = await import(
    pathToFileURL(assetPath('dist/temporal/index.js')).href
  );
  try {
    return await open(transport);
  } catch (error) {
    exitSoon();
    throw new UserError(
      `cannot use Temporal at ${address}: ${oneLine(messageOf(error), 400)}`,
      'Start a server (temporal server start-dev), or check the address and the TEMPORAL_* variables for TLS, the API key and the namespace.',
    );
  }
}

/** The SDK's threads keep a process alive for as long as they try to reach a server that has gone. */
export function exitSoon(): void {
  setTimeout(() => process.exit(), CLOSE_GRACE_MS).unref();
}
