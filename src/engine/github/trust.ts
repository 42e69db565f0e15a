import pLimit from 'p-limit';
import { z } from 'zod';
import { type GitHubApi, GitHubError } from './api.js';

export const ACTOR_FIELDS = '{ __typename login }';
export const AUTHORSHIP_FIELDS = `author ${ACTOR_FIELDS} editor ${ACTOR_FIELDS} lastEditedAt`;

/** Null for an account that was deleted. */
export const actorSchema = z.object({ __typename: z.string().nullish(), login: z.string() }).nullish();
export type Actor = z.infer<typeof actorSchema>;

export const authorshipSchema = z.object({
  author: actorSchema,
  editor: actorSchema,
  lastEditedAt: z.string().nullish(),
});

export const LOOKUP_REFUSED = "whose access gh's login may not look up. Name them under github.trust";

const permissionSchema = z.object({ permission: z.string() });

/** A permission that is taken away counts for this much longer. */
const REMEMBER_MS = 5 * 60_000;
const LOOKUPS_AT_ONCE = 4;

/** Whose words may reach an agent: people with write access to the repository, and the logins in the settings. */
export class Trust {
  private readonly named: Set<string>;
  private readonly known = new Map<string, { at: number; doubt: Promise<string | undefined> }>();
  private readonly limit = pLimit(LOOKUPS_AT_ONCE);
  /** Once a lookup has failed, those in line behind it fail too, without asking. */
  private readonly failures = new WeakMap<GitHubApi, unknown>();

  constructor(named: readonly string[]) {
    this.named = new Set(named.map((login) => login.toLowerCase()));
  }

  /** Why a text is not to be passed on, if it is not. Both its author and its last editor must be trusted. */
  async doubtText(
    api: GitHubApi,
    { author, editor, lastEditedAt }: z.infer<typeof authorshipSchema>,
  ): Promise<string | undefined> {
    const byAuthor = await this.doubt(api, author, 'written');
    return byAuthor ?? (editor || lastEditedAt ? this.doubt(api, editor, 'last edited') : undefined);
  }

  /** Why what this actor did is not to be trusted, if it is not. */
  async doubt(api: GitHubApi, actor: Actor, deed: string): Promise<string | undefined> {
    if (!actor) return `it was ${deed} by an account that no longer exists`;
    const login = loginOf(actor);
    if (this.named.has(login.toLowerCase())) return undefined;
    const doubt = login.endsWith('[bot]')
      ? 'which github.trust does not name'
      : await this.lookUp(api, login);
    return doubt && `it was ${deed} by ${login}, ${doubt}`;
  }

  private lookUp(api: GitHubApi, login: string): Promise<string | undefined> {
    const known = this.known.get(login);
    if (known && performance.now() - known.at < REMEMBER_MS) return known.doubt;
    const doubt = this.limit(async () => {
      try {
        if (this.failures.has(api)) throw this.failures.get(api);
        return await askPermission(api, login);
      } catch (error) {
        this.failures.set(api, error);
        this.known.delete(login);
        throw error;
      }
    });
    this.known.set(login, { at: performance.now(), doubt });
    return doubt;
  }
}

/** GraphQL gives a bot the bare name of its app, which may also be a person's login. */
export function loginOf(actor: Actor): string {
  if (!actor) return 'ghost';
  return actor.__typename === 'Bot' && !actor.login.endsWith('[bot]') ? `${actor.login}[bot]` : actor.login;
}

/** `authorAssociation` would not do: a member or a collaborator may have read access only. */
async function askPermission(api: GitHubApi, login: string): Promise<string | undefined> {
  const noAccess = 'who has no write access';
  try {
    const path = `collaborators/${encodeURIComponent(login)}/permission`;
    const { permission } = await api.get(permissionSchema, path);
    return ['admin', 'maintain', 'write'].includes(permission) ? undefined : noAccess;
  } catch (error) {
    if (!(error instanceof GitHubError) || error.isRateLimit) throw error;
    if (error.status === 404) return noAccess;
    if (error.status === 403) return LOOKUP_REFUSED;
    throw error;
  }
}
