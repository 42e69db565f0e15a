import { escapeRegExp, shellQuote } from '../base/text.js';
import type { SuggestedService } from '../config/starter.js';
import type { Service } from './job.js';
import { unresolvedIn } from './unresolved.js';

const PORT = '$SUPERVISE_PORT';
const DATA = '"$SUPERVISE_SERVICE_DIR"';

interface Recipe {
  image: RegExp;
  /** The port that CI's variables name. */
  port: number;
  /** The variables that say where it is. */
  variables: RegExp;
  suggest(port: string, env: Record<string, string>): Omit<SuggestedService, 'name'>;
}

const RECIPES: Recipe[] = [
  {
    image: /postgres|postgis|pgvector|timescale/,
    port: 5432,
    variables: /^(PG|POSTGRES|DB_|DATABASE_)/,
    suggest(port, env) {
      const user = plainName(env.POSTGRES_USER) ?? 'postgres';
      const database = plainName(env.POSTGRES_DB) ?? user;
      const client = `-h 127.0.0.1 -p ${port} -U ${user}`;
      return {
        run: `initdb -D ${DATA} -U ${user} -A trust && exec postgres -D ${DATA} -p ${port} -k ''`,
        ready: `psql ${client} -d ${database} -c '' || createdb ${client} ${database}`,
        env: {
          DATABASE_URL: `postgres://${user}@127.0.0.1:${port}/${database}`,
          PGHOST: '127.0.0.1',
          PGPORT: port,
        },
      };
    },
  },
  {
    image: /redis|valkey/,
    port: 6379,
    variables: /^(REDIS|VALKEY)/,
    suggest: (port) => ({
      run: `redis-server --bind 127.0.0.1 --port ${port} --dir ${DATA}`,
      ready: `redis-cli -p ${port} ping`,
      env: { REDIS_URL: `redis://127.0.0.1:${port}` },
    }),
  },
  {
    image: /mysql|mariadb/,
    port: 3306,
    variables: /^(MYSQL|DB_|DATABASE_)/,
    suggest(port, env) {
      const server = `mysqld --no-defaults --datadir=${DATA}`;
      const database = plainName(env.MYSQL_DATABASE) ?? 'test';
      return {
        run: `${server} --initialize-insecure && exec ${server} --bind-address=127.0.0.1 --port=${port} --socket=mysql.sock`,
        ready: `mysql -h 127.0.0.1 -P ${port} -u root -e ${shellQuote(`create database if not exists ${database}`)}`,
        env: { DATABASE_URL: `mysql://root@127.0.0.1:${port}/${database}` },
      };
    },
  },
  {
    image: /mongo/,
    port: 27017,
    variables: /^MONGO/,
    suggest: (port) => ({
      run: `mongod --bind_ip 127.0.0.1 --port ${port} --dbpath ${DATA}`,
      ready: `mongosh --quiet --port ${port} --eval 1`,
      env: { MONGODB_URI: `mongodb://127.0.0.1:${port}` },
    }),
  },
];

/** A way to run CI's service from a worktree, on the worktree's port number `index`. `env` is what CI's steps get. */
export function suggestService(
  service: Service,
  env: Record<string, string>,
  index: number,
): SuggestedService {
  const name = service.name.replace(/[^\w-]+/g, '-').slice(0, 40);
  const port = index === 0 ? PORT : `$((SUPERVISE_PORT + ${index}))`;
  const recipe = RECIPES.find(({ image }) => image.test(service.image));
  if (!recipe) return { name, run: `START ${name} ON PORT ${port}`, ready: `EXIT 0 ONCE ${name} ANSWERS` };

  const own = Object.entries(env)
    .filter(([variable, value]) => locates(service, variable, value) && /^\w+$/.test(variable))
    .map(([variable, value]) => [variable, relocated(variable, unquoted(value), port)]);
  // The database that the steps connect to, which a step of CI's may have created.
  const database = own.map(([, value]) => /\/\/.*\/(\w+)(\?|$)/.exec(value ?? '')?.[1]).find(Boolean);
  const suggested = recipe.suggest(port, {
    ...service.env,
    ...(database && { POSTGRES_DB: database, MYSQL_DATABASE: database }),
  });
  // CI can leave the port to the client's default, and a worktree can't.
  const ports = own.flatMap(([variable = '']) =>
    variable.endsWith('HOST') ? [[variable.replace(/HOST$/, 'PORT'), port]] : [],
  );
  return { name, ...suggested, env: { ...suggested.env, ...Object.fromEntries([...ports, ...own]) } };
}

/** Whether a variable says where one of CI's services is. Set in a gate's line, it would hide the worktree's own. */
export function locates({ name, image }: Service, variable: string, word: string): boolean {
  const value = unquoted(word);
  const recipe = RECIPES.find((each) => each.image.test(image));
  const host = `(localhost|127\\.0\\.0\\.1|${escapeRegExp(name)})`;
  if (new RegExp(`(//|@)${escapeRegExp(name)}([:/]|$)`).test(value)) return true;
  if (!recipe) return false;
  if (new RegExp(`(^|//|@)${host}(:|/|$)`).test(value) && /:/.test(value))
    return value.includes(`:${recipe.port}`) || recipe.image.test(value.replace(/:.*/s, ''));
  return (
    recipe.variables.test(variable) &&
    (variable.endsWith('PORT') || (variable.endsWith('HOST') && new RegExp(`^${host}$`).test(value)))
  );
}

function relocated(variable: string, value: string, port: string): string {
  if (variable.endsWith('PORT')) return port;
  if (!value.includes(':')) return '127.0.0.1';
  // The suggested servers ask for no password, and CI's is not to be copied.
  const moved = value.replace(
    /^(\w[\w+]*:\/\/)?(?:([^:@/]*)(?::[^@/]*)?@)?[^/?]*/,
    (_, scheme = '', user?: string) => `${scheme}${user ? `${user}@` : ''}127.0.0.1:${port}`,
  );
  return unresolvedIn(moved) ? `127.0.0.1:${port}` : moved;
}

function unquoted(word: string): string {
  return word.replace(/^(['"])(.*)\1$/s, '$2');
}

function plainName(name = ''): string | undefined {
  return /^\w+$/.test(name) ? name : undefined;
}
