import { posix } from 'node:path';
import { type Command, parse, type Statement, type SyntaxNode } from 'unbash';
import { shellQuote, stripControlCodes } from '../../base/text.js';
import { isOutside } from '../commands/trace.js';
import type { Step } from '../job.js';
import { markUnresolved, unresolvedIn } from '../unresolved.js';
import type { Piece } from './piece.js';
import { descendants, isPlain, knownBranch, readsOf, withPlainValues } from './syntax.js';
import { withValues } from './variables.js';

/** What a step leaves for the later ones of its job. */
export interface JobState {
  env: Record<string, string>;
  virtualenv?: string;
}

type Shell = Pick<Piece, 'folder' | 'env' | 'unexported' | 'virtualenv'>;

export const IN_BACKGROUND = 'it runs in the background';
export const CI_FOLDER = /\$\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR)\b\}?/g;
const ALWAYS_SET = /^(HOME|PATH|PWD|USER|TMPDIR|GITHUB_WORKSPACE|CI_PROJECT_DIR|\d+)$/;
const BASH_ONLY =
  /^(TestCommand|ArithmeticCommand|ArithmeticFor|ProcessSubstitution|BraceExpansion|ExtendedGlob|ArrayValue|HereString|AnsiCQuoted|Pipeline)$/;
const MAX_CHARACTERS = 20_000;

/** The commands of a step, one by one. `cd`, `export` and the like are applied instead of listed. */
export function splitStep(step: Step, job: JobState): Piece[] {
  const source = step.script.replaceAll('\r\n', '\n');
  const shell: Shell = {
    folder: step.folder,
    env: { ...job.env, ...step.env },
    unexported: [],
    virtualenv: job.virtualenv,
  };
  const whole = (refusal: string): Piece[] => [
    { ...shell, text: source, reads: [], isSimple: false, needsBash: false, isUnreadable: true, refusal },
  ];
  if (source.length > MAX_CHARACTERS) return whole('it is too long');
  if (stripControlCodes(source) !== source) return whole('it holds control codes');
  const pushed: string[] = [];

  const inStatements = (statements: readonly Statement[]): Piece[] =>
    statements.flatMap((statement) =>
      statement.background ? { ...pieceOf(statement), refusal: IN_BACKGROUND } : inNode(statement.command),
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
      for (const node of [...command.prefix, ...command.args]) {
        const variable = node.type === 'Assignment' ? node.name : source.slice(node.pos, node.end);
        if (name === 'export') shell.unexported = shell.unexported.filter((each) => each !== variable);
        else if (!(variable in shell.env) && !ALWAYS_SET.test(variable)) shell.unexported.push(variable);
        if (node.type === 'Assignment') assign(node.name, node.value);
      }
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
    } else return name === 'echo' && /^\$\{?GITHUB_/.test(target ?? '');
    return true;
  };
  const assign = (name: string, value: SyntaxNode): void => {
    const text = withPlainValues(value, source, shell.env);
    const isComputed = /\$\((?!nproc\)|pwd\))|`/.test(text) || value.type === 'ArrayValue';
    const isKnown = readsOf(value).every(
      (read) =>
        ALWAYS_SET.test(read) ||
        (read in shell.env && (read !== name || isPlain(shell.env[read]))) ||
        text.includes(`{${read}:-`),
    );
    shell.env[name] = isComputed || !isKnown ? markUnresolved(name) : text;
  };
  const pathFrom = (folder: string, given: string): string => {
    const path = withValues(given, shell.env);
    const inner = path.replace(CI_FOLDER, '.').replace(/^(\$PWD|\$\(pwd\))/, '.');
    if (/[$`*]|^[/~-]|^$/.test(inner)) return markUnresolved(given || 'the folder');
    return posix.join(path.search(CI_FOLDER) === 0 ? '.' : folder, inner, '.');
  };

  const pieceOf = (node: SyntaxNode): Piece => {
    const nodes = descendants(node);
    const isLoop = nodes.some(
      ({ type }) => type === 'For' || (type === 'Assignment' && node.type !== 'Command'),
    );
    const written = withPlainValues(node, source, isLoop ? {} : shell.env);
    const text = nodes.some((each) => each.type === 'SingleQuoted' && each.text.includes('\n'))
      ? written
      : written.replace(/[ \t]+\\\n\s*/g, ' ');
    const assigned = nodes.flatMap((each) =>
      each.type === 'Assignment' ? each.name : each.type === 'For' ? each.name.value : [],
    );
    const reads = readsOf(node).filter(
      (name) =>
        (!assigned.includes(name) || name in shell.env) && new RegExp(`\\$\\{?[#!]?${name}\\b`).test(text),
    );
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
