/**
 * Imports a screen: `loadTui(() => import('../../tui/…'))`. React and Ink read these variables once, as they load.
 * React's development build leaks memory on every render, and under CI Ink draws no live frames. Agents, gates and
 * editors must see the user's own values, so those are put back.
 */
export async function loadTui<Module>(load: () => Promise<Module>): Promise<Module> {
  const overrides = {
    NODE_ENV: 'production',
    CI: 'false',
    CONTINUOUS_INTEGRATION: 'false',
    DEV: 'false',
    // Ink's colour library does not know NO_COLOR, and takes any value of CI for a lack of colour.
    FORCE_COLOR: process.env.NO_COLOR ? '0' : '1',
  };
  const saved = Object.keys(overrides).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, overrides);
  try {
    return await load();
  } finally {
    for (const [name, value] of saved) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** The user is there, on a terminal that can show a screen. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true && process.env.TERM !== 'dumb';
}
