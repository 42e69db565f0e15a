interface RoleTraits {
  /** Its agent may change files. The others run read-only. */
  mayWrite?: boolean;
  /** Unless the settings name an agent for it, it gets the run's CLI with a cheap model. */
  usesSmallModel?: boolean;
  /** Its agent must be installed for any run to start, or only for one with workers on this machine. */
  neededBy?: 'every-run' | 'local-workers';
}

/** The roles under `roles` in the settings. Each can be turned off. */
const OPTIONAL_ROLES = {
  scheduler: { neededBy: 'every-run' },
  reviewer: { neededBy: 'local-workers', usesSmallModel: true },
  resolver: { neededBy: 'every-run', mayWrite: true },
  critic: {},
} satisfies Record<string, RoleTraits>;

export type OptionalRole = keyof typeof OPTIONAL_ROLES;
export type Role = 'worker' | OptionalRole;

export const ROLE_TRAITS = Object.entries(OPTIONAL_ROLES) as [OptionalRole, RoleTraits][];

export function mayWrite(role: string | undefined): boolean {
  return role === 'worker' || ROLE_TRAITS.some(([name, traits]) => name === role && traits.mayWrite);
}
