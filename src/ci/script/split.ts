import { posix } from 'node:path';
import { type Command, forEachChild, type If, parse, type Statement, type SyntaxNode } from 'unbash';
import { shellQuote, stripControlCodes } from '../../base/text.js';
import { isOutside } from '../commands/trace.js';
import type { Step } from '../job.js';
import { markUnresolved, unresolvedIn } from '../unresolved.js';

/** One command of a step's script, with all that the commands before it have set. */
export interface Piece {
  text: string;
  /** From the repository's top. */
  folder: string;
  env: Record<string, string>;
  /** The virtualenv that is active, from the repository's top. */
  virtualenv?: string;
  /** The variables that it reads. */
  reads: string[];
  /** One program with its arguments, before which variables can be set. */
  isSimple: boolean;
  needsBash: boolean;
  writes?: 'inside' | 'outside';
  refusal?: string;
  /** It is a whole script that could not be split. */
  isUnreadable?: boolean;
}

/** What a step leaves for the later ones of its job. */
export interface JobState {
  env: Record<string, string>;
  virtualenv?: string;
}

export const CI_FOLDER = /\$\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR)\b\}?/g;
const ALWAYS_SET = /^(HOME|PATH|PWD|USER|TMPDIR|GITHUB_WORKSPACE|CI_PROJECT_DIR|\d+)$/;
const BASH_ONLY =
  /^(TestCommand|ArithmeticCommand|ArithmeticFor|ProcessSubstitution|BraceExpansion|ExtendedGlob|ArrayValue|HereString|AnsiCQuoted|Pipeline)$/;
const MAX_CHARACTERS = 20_000;

/** The commands of a step, one by one. `cd`, `export` and the like are applied instead of listed. */
export function splitStep(step: Step, job: JobState): Piece[] {
  const source = step.script.replaceAll('\r\n', '\n');
  const shell = { folder: step.folder, env: { ...job.env, ...step.env }, virtualenv: job.virtualenv };
  const whole = (refusal: string): Piece[] => [
    { ...shell, text: source, reads: [], isSimple: false, needsBash: false, isUnreadable: true, refusal },
  ];
  if (source.length > MAX_CHARACTERS) return whole('it is too long');
  if (stripControlCodes(source) !== source) return whole('it holds control codes');
  const pushed: string[] = [];

  const inStatements = (statements: readonly Statement[]): Piece[] =>
    statements.flatMap((statement) =>
      statement.background
        ? { ...pieceOf(statement), refusal: 'it runs in the background' }
        : inNode(statement.command),
    );
  const inNode = (node: SyntaxNode): Piece[] => {
    if (
      node.type === 'AndOr' &&
      !node.operators.includes('||') &&
      node.commands[0]?.type === 'Command' &&
      !/^(\[|test)$/.test(node.commands[0].name?.value ?? '')
    )
      return node.commands.flatMap(inNode);
    if (node.type === 'Subshell') {
      const before = structuredClone(shell);
      const pieces = inStatements(node.body.commands);
      Object.assign(shell, before);
      return pieces;
    }
    const branch = node.type === 'If' ? knownBranch(node) : undefined;
    if (branch) return inStatements(branch);
    if (node.type === 'Command' && apply(node)) return [];
    const piece = pieceOf(node);
    if (node.type === 'Command') return [piece];
    // What a condition or a loop sets is not known to the commands after it.
    for (const inner of descendants(node)) {
      if (inner.type === 'Assignment') shell.env[inner.name] = markUnresolved(inner.name);
      if (inner.type === 'Command' && inner.name?.value === 'cd' && !piece.text.includes('('))
        shell.folder = markUnresolved('the folder');
    }
    return [piece];
  };

  const apply = (command: Command): boolean => {
    const [name, ...args] = [command.name, ...command.args].map((word) =>
      word?.type === 'Word' ? word.value : word?.text,
    );
    const text = args.join(' ');
    const target = command.redirects[0]?.type === 'Redirect' ? command.redirects[0].target?.value : undefined;
    if (name === undefined || name === 'export') {
      for (const node of [...command.prefix, ...command.args])
        if (node.type === 'Assignment') assign(node.name, node.value);
    } else if (name === 'cd' || name === 'pushd') {
      if (name === 'pushd') pushed.push(shell.folder);
      shell.folder = pathFrom(shell.folder, text);
    } else if (name === 'popd') shell.folder = pushed.pop() ?? shell.folder;
    else if ((name === '.' || name === 'source') && text.endsWith('/bin/activate'))
      shell.virtualenv = pathFrom(shell.folder, `${text}/../..`);
    else if (name === 'echo' && /^\$\{?GITHUB_ENV\b/.test(target ?? '')) {
      const [, variable, value = ''] = /^(\w+)=(.*)/s.exec(text) ?? [];
      if (variable) job.env[variable] = /[$`]/.test(value) ? markUnresolved(variable) : shellQuote(value);
    } else if (name === 'echo' && /^\$\{?GITHUB_PATH\b/.test(target ?? '')) {
      if (/venv\/bin$/.test(text)) job.virtualenv = pathFrom(shell.folder, `${text}/..`);
    } else return false;
    return true;
  };
  const assign = (name: string, value: SyntaxNode): void => {
    const text = source.slice(value.pos, value.end);
    const isComputed = /\$\((?!nproc\)|pwd\))|`/.test(text) || value.type === 'ArrayValue';
    const isKnown = readsOf(value).every(
      (read) => ALWAYS_SET.test(read) || (read !== name && read in shell.env),
    );
    shell.env[name] = isComputed || !isKnown ? markUnresolved(name) : text;
  };
  const pathFrom = (folder: string, given: string): string => {
    const path = given.replace(
      /\$\{?(\w+)\}?/g,
      (match, name: string) => shell.env[name]?.replace(/['"]/g, '') ?? match,
    );
    const inner = path.replace(CI_FOLDER, '.').replace(/^(\$PWD|\$\(pwd\))/, '.');
    if (/[$`*]|^[/~-]|^$/.test(inner)) return markUnresolved(given || 'the folder');
    return posix.join(path.search(CI_FOLDER) === 0 ? '.' : folder, inner, '.');
  };

  const pieceOf = (node: SyntaxNode): Piece => {
    const nodes = descendants(node);
    const written = source.slice(node.pos, node.end);
    const text = /'[^']*\\\n[^']*'/.test(written) ? written : written.replace(/[ \t]+\\\n\s*/g, ' ');
    const assigned = nodes.flatMap((each) =>
      each.type === 'Assignment' ? each.name : each.type === 'For' ? each.name.value : [],
    );
    const reads = readsOf(node).filter((name) => !assigned.includes(name) || name in shell.env);
    const unset = reads.find(
      (name) =>
        !(name in shell.env) &&
        !ALWAYS_SET.test(name) &&
        !new RegExp(`\\$\\{${name}:?[-+=]|\\bread .*\\b${name}\\b`).test(text),
    );
    const targets = nodes.flatMap((each) =>
      each.type === 'Redirect' && /^&?>>?$/.test(each.operator) ? (each.target?.value ?? []) : [],
    );
    const files = targets.filter((path) => !/^\/dev\/|^\$\{?GITHUB_/.test(path));
    return {
      ...structuredClone(shell),
      text,
      reads,
      isSimple: node.type === 'Command',
      needsBash:
        nodes.some(({ type }) => BASH_ONLY.test(type)) || /&>|\bsource |\$\{\w+[/^,]| == /.test(text),
      writes: files.some(isOutside) ? 'outside' : files.length > 0 ? 'inside' : undefined,
      refusal:
        unresolvedIn([text, shell.folder, ...reads.map((name) => shell.env[name])].join(' ')) ??
        (unset && `only CI knows $${unset}`) ??
        (nodes.some(({ type }) => type === 'HereDoc') ? 'it holds a here-document' : undefined),
    };
  };

  try {
    const script = parse(source);
    return script.errors?.length ? whole("it can't be read as shell") : inStatements(script.commands);
  } catch (error) {
    if (error instanceof RangeError) return whole('it is nested too deep');
    throw error;
  }
}

/** The branch that runs, where filling in the matrix has left only constants to compare. */
function knownBranch(node: If): readonly Statement[] | undefined {
  for (const { clause, then } of [node, ...node.elif]) {
    const words = descendants(clause).flatMap((each) => (each.type === 'Word' ? each.value : []));
    const operator = descendants(clause).find((each) => each.type === 'TestBinary')?.operator;
    const [left, sign, right, ...rest] = operator
      ? [words[0], operator, ...words.slice(1)]
      : words[0] === '['
        ? words.slice(1, -1)
        : [];
    if (!/^(==?|!=)$/.test(sign ?? '') || rest.length > 0 || /[$`*«]/.test(`${left}${right}`))
      return undefined;
    if ((left === right) === (sign !== '!=')) return then.commands;
  }
  return node.else?.commands ?? [];
}

function readsOf(node: SyntaxNode): string[] {
  return descendants(node)
    .flatMap((each) =>
      each.type === 'SimpleExpansion'
        ? each.text.slice(1)
        : each.type === 'ParameterExpansion'
          ? each.parameter
          : [],
    )
    .filter((name) => /^\w+$/.test(name));
}

function descendants(node: SyntaxNode): SyntaxNode[] {
  const found = [node];
  for (const each of found) forEachChild(each, (child) => void found.push(child));
  return found;
}
