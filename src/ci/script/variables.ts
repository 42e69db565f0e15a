import { unresolvedIn } from '../unresolved.js';
import type { Piece } from './piece.js';

const REFERENCE = /\$\{(\w+)\}|\$(\w+)/g;
/** Variables that are about CI's log, its caches or its choice of tools. They are set only for a command that reads them. */
const FOR_CI_ONLY =
  /COLOU?R|^(NODE|PYTHON|GO|RUBY|JAVA|PHP|DOTNET|RUST|PNPM|POETRY|UV)_VERSIONS?$|CACHE_?(DIR|FOLDER|PATH)?$|_cache$|_HOME$|TELEMETRY|NOLOGO|^(GIT|GITHUB|GH|DOCKER|ACTIONS|TURBO|NX|FF|SAST|DEBIAN)_|^(HOME|TERM|GOPATH|GOBIN|RUSTC_WRAPPER|CARGO_INCREMENTAL|UV_SYSTEM_PYTHON|UV_PYTHON\w*|GOPROXY|PLAYWRIGHT_BROWSERS_PATH|CMAKE_\w+_LAUNCHER)$/;
/** Variables that tools and frameworks read, so that the project's files need not name them. */
const READ_BY_TOOLS =
  /FLAGS$|_(OPTS|OPTIONS|ARGS|ENV|URL)$|^(CI|CC|CXX|TZ|LANG|PATH|GO[A-Z\d]+|(PG|PYTHON|RUST|TOX)\w+|(CGO|CARGO|NODE|PYTEST|CTEST|CMAKE|RAILS|DJANGO|SPRING|BUNDLE|DOTNET|ASPNETCORE|LC|LD|DB)_\w+)$/;
const HANDLES_FILES = /^(mkdir|cp|mv|ln|rm|touch|chmod|git) /;
/** Up to this many, a command keeps all of CI's variables. */
const FEW_VARIABLES = 3;

/** A text with the values of its variables in their places. It is for reading: the quotes may no longer be right. */
export function withValues(text: string, env: Record<string, string>): string {
  return text.replace(REFERENCE, (reference, braced?: string, bare = '') => {
    const name = braced ?? bare;
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    return value?.replace(/^(['"])(.*)\1$/s, '$2').replace(/['"]/g, '') ?? reference;
  });
}

/** The variables that a command's line must set, in order. */
export function variablesOf({ env, reads, unexported, text, isSimple }: Piece): [string, string][] {
  const usable = Object.entries(env).filter(
    ([name, value]) => /^[A-Za-z_]\w*$/.test(name) && !unresolvedIn(value) && !/[^\P{Cc}\n\t]/u.test(value),
  );
  const isPassedOn = (name: string, value: string): boolean =>
    value !== '' &&
    !(isSimple && HANDLES_FILES.test(text)) &&
    !unexported.includes(name) &&
    !FOR_CI_ONLY.test(name) &&
    (name !== 'PATH' || /\$\{?PATH/.test(value));
  const needed = new Set([
    ...reads,
    ...usable.flatMap(([name, value]) => (isPassedOn(name, value) ? name : [])),
  ]);
  for (const name of needed)
    for (const [, braced, bare = ''] of String(env[name]).matchAll(REFERENCE)) needed.add(braced ?? bare);
  return usable.filter(([name]) => needed.has(name));
}

/** The variables that only a mention in the project's files can show to be of use. A large CI has dozens for itself. */
export function doubtfulVariables(piece: Piece): string[] {
  const names = variablesOf(piece).map(([name]) => name);
  return names.length > FEW_VARIABLES ? names.filter((name) => !READ_BY_TOOLS.test(name)) : [];
}

/** The command with these variables set only if it reads them itself. */
export function withoutVariables(piece: Piece, names: string[]): Piece {
  return { ...piece, unexported: [...piece.unexported, ...names] };
}
