const MARK = /«([^»]*)»/;
/** Tokens that lift a rate limit, reach a cache or send a report. A check works without them. */
const OPTIONAL_TOKEN =
  /^(GH_|GITHUB_|TURBO_|NX_|CODECOV_|COVERALLS_|SONAR_|DEVELOCITY_|GRADLE_ENTERPRISE_|NODE_AUTH_|NPM_TOKEN|COMPOSER_AUTH)/;

/** Stands in a text for a value that only CI has. The shell reads it as part of one word. */
export function markUnresolved(name: string): string {
  return `«${name.trim().replace(/[^\w.-]+/g, '_')}»`;
}

/** Why a text can't be used outside CI, if it holds a mark. */
export function unresolvedIn(text: string): string | undefined {
  if (/«[^»]*(secrets[._]|github\.token)/.test(text)) return 'it uses a secret';
  const name = MARK.exec(text)?.[1];
  return name === undefined ? undefined : `only CI knows ${name}`;
}

/** The values that a step or a job can't be expected to work without. */
export function requiredValues(env: Record<string, string>): string {
  return Object.entries(env)
    .flatMap(([name, value]) => (OPTIONAL_TOKEN.test(name) ? [] : value))
    .join(' ');
}
