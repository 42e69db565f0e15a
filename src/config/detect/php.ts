import { z } from 'zod';
import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, projectFile } from './project-file.js';

const table = z.record(z.string(), z.unknown()).catch({});
const composerSchema = z.object({
  scripts: table,
  require: table,
  'require-dev': table,
  config: z.object({ 'vendor-dir': z.string().optional(), 'bin-dir': z.string().optional() }).catch({}),
});
type Composer = z.infer<typeof composerSchema>;

export function phpProject(folder: string): Ecosystem | undefined {
  const composer = readComposer(folder);
  if (!composer) return undefined;
  const vendor = plainPath(composer.config['vendor-dir']) ?? 'vendor';
  const bin = plainPath(composer.config['bin-dir']) ?? `${vendor}/bin`;
  const packages = Object.keys({ ...composer.require, ...composer['require-dev'] }).join(' ');
  const gates: GateEntry[] = [];
  if (
    /(php|lara)stan/.test(packages) &&
    hasFile(folder, 'phpstan.neon', 'phpstan.neon.dist', 'phpstan.dist.neon')
  )
    gates.push({ name: 'phpstan', run: `${bin}/phpstan analyse`, slot: 'build' });
  if (composer.scripts.test) gates.push({ name: 'composer test', run: 'composer test', slot: 'test' });
  else if (packages.includes('pestphp/pest')) gates.push({ name: 'pest', run: `${bin}/pest`, slot: 'test' });
  else if (hasFile(folder, 'phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'))
    gates.push({ name: 'phpunit', run: `${bin}/phpunit`, slot: 'test' });
  else if (packages.includes('phpunit/phpunit') && hasFile(folder, 'tests'))
    gates.push({ name: 'phpunit', run: `${bin}/phpunit tests`, slot: 'test' });
  const share = bin.startsWith(`${vendor}/`) ? [vendor] : [vendor, bin];
  return { name: 'php', gates, setup: { run: 'composer install --no-interaction', share } };
}

export function readComposer(folder: string): Composer | undefined {
  try {
    return composerSchema.parse(JSON.parse(projectFile(folder, 'composer.json') ?? ''));
  } catch {
    return undefined;
  }
}

function plainPath(path = ''): string | undefined {
  return /^\w[\w-]*(\/\w[\w-]*)*(?=\/?$)/.exec(path)?.[0];
}
