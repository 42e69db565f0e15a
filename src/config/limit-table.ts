// Plain data, since `--help` reads it and must not load the schemas.

interface LimitSpec {
  /** Its name under `limits`, where that is not the field's. */
  setting?: string;
  type: 'count' | 'duration' | 'size' | 'dollars';
  /** For a count, or in milliseconds. Default: 1. */
  min?: number;
  /** As a user would type it. */
  default?: string | number;
  /** With this help text, it also has a flag: `attemptTime` gets `--attempt-time`. */
  help?: string;
}

/** Every limit, by its field in `Limits`. The schema, the flags and their help are made from this. */
const LIMITS = {
  attempts: { type: 'count', default: 3, help: 'attempts at one item' },
  attemptTimeMs: { setting: 'attemptTime', type: 'duration', default: '45m', help: 'time for one attempt' },
  silenceMs: { setting: 'silence', type: 'duration', default: '10m' },
  startupMs: { setting: 'startup', type: 'duration' },
  afterResultMs: { setting: 'afterResult', type: 'duration', min: 0, default: '30s' },
  graceMs: { setting: 'grace', type: 'duration', min: 0, default: '5s' },
  /** The default time-out for gates, `verify`, the set-up and slot holders. */
  gateTimeMs: { setting: 'gateTime', type: 'duration', default: '30m' },
  /** For an agent's command with no time-out of its own, and for an overdue check that prints nothing new. */
  commandMs: { setting: 'commandTime', type: 'duration', default: '5m' },
  repeats: { type: 'count', default: 8 },
  attemptTokens: { type: 'count' },
  attemptCostUsd: { setting: 'attemptCost', type: 'dollars' },
  outputBytes: { setting: 'output', type: 'size', default: '256MB' },
  memoryBytes: { setting: 'memory', type: 'size', default: '8GB' },
  processes: { type: 'count', default: 512 },
  runTimeMs: { setting: 'runTime', type: 'duration', default: '12h', help: "the run's time alive" },
  /** The defaults of these three depend on the plan and the billing. */
  runAttempts: { type: 'count', help: 'attempts in the run' },
  tokens: { type: 'count', help: 'tokens in the run' },
  costUsd: { setting: 'cost', type: 'dollars', help: 'cost of the run' },
  replans: { type: 'count', min: 0, default: 3, help: 'times that the plan is made again' },
  /** How many of a goal's rounds may leave its check failing in the same way. */
  sameRounds: { type: 'count', default: 5 },
  /** How many follow-up items a run may add. */
  followUps: { type: 'count', min: 0, default: 20 },
  /** How many of a pull request's failed checks and review threads may become items in a run. */
  feedback: { type: 'count', min: 0, default: 20 },
  /** Agents killed by signals within `signalPeriod`: for one item, and for the whole fleet. */
  signalDeaths: { type: 'count', min: 0, default: 3 },
  fleetSignalDeaths: { type: 'count', min: 0, default: 10 },
  signalPeriodMs: { setting: 'signalPeriod', type: 'duration', default: '10m' },
  backoffMs: { setting: 'backoff', type: 'duration', min: 0, default: '1s' },
  /** How long an outage lasts before an item is made to fix it. */
  outageMs: { setting: 'outage', type: 'duration', default: '1h' },
  logBytes: { setting: 'logSize', type: 'size', default: '5MB' },
  /** For one fetch or push. */
  pushTimeMs: { setting: 'pushTime', type: 'duration', default: '5m' },
  pollMs: { setting: 'poll', type: 'duration', min: 100, default: '1m' },
  /** A host and its supervisor give each other up after this long without a heartbeat, and a silent engine is restarted. */
  heartbeatMs: { setting: 'heartbeat', type: 'duration', min: 5000, default: '1m' },
} as const satisfies Record<string, LimitSpec>;

type Table = typeof LIMITS;
type WithDefault = {
  [Field in keyof Table]: Table[Field] extends { default: unknown } ? Field : never;
}[keyof Table];

export type Limits = Partial<Record<keyof Table, number>> & Record<WithDefault, number>;

export interface Limit extends LimitSpec {
  field: keyof Limits;
  setting: string;
  flag: string;
}

export const ALL_LIMITS = (Object.entries(LIMITS) as [keyof Limits, LimitSpec][]).map(
  ([field, spec]): Limit => {
    const { setting = field } = spec;
    return {
      ...spec,
      field,
      setting,
      flag: `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    };
  },
);

export const LIMITS_WITH_FLAGS = ALL_LIMITS.filter(({ help }) => help !== undefined);
