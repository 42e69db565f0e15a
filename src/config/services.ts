import type { z } from 'zod';
import { durationMs, list, scalar, section, shellLine, variables } from './values.js';

const DEFAULT_TIMEOUT_MS = 120_000;

/** A server that each worktree in use has one of. */
export interface Service {
  name: string;
  run: string;
  /** Exits 0 once the service can be used. */
  ready?: string;
  /** Ends what `run` started outside its own processes, such as containers. */
  stop?: string;
  /** For every job in the worktree. A value may name the worktree's ports. */
  env: Record<string, string>;
  /** For becoming ready, and for stopping. */
  timeoutMs: number;
}

const service = section({
  name: scalar('a one-word name, such as db', (typed) =>
    /^\w[\w.-]{0,39}$/.test(typed) ? typed : undefined,
  ),
  run: shellLine,
  ready: shellLine.optional(),
  stop: shellLine.optional(),
  env: variables.default(() => ({})),
  timeout: durationMs().optional(),
}).transform(({ timeout = DEFAULT_TIMEOUT_MS, ...rest }): Service => ({ ...rest, timeoutMs: timeout }));

export const servicesSchema: z.ZodType<Service[]> = list(service).check((context) => {
  const names = context.value.map(({ name }) => name);
  const at = names.findIndex((name, index) => names.indexOf(name) < index);
  if (at >= 0)
    context.issues.push({
      code: 'custom',
      message: 'a name that no other service has',
      path: [at, 'name'],
      input: names[at],
    });
});

const PORT = /\$SUPERVISE_PORT\b|\$\{SUPERVISE_PORT\}|\$\(\( *\$?SUPERVISE_PORT *\+ *(\d) *\)\)/g;

/** The services' variables, for the worktree whose first port this is. */
export function serviceVariables(services: Service[], port: number): Record<string, string> {
  return Object.fromEntries(
    services
      .flatMap(({ env }) => Object.entries(env))
      .map(([name, value]) => [
        name,
        value.replace(PORT, (_, offset = '0') => String(port + Number(offset))),
      ]),
  );
}
