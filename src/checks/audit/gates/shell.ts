import {
  type AndOr,
  type Command,
  forEachChild,
  type If,
  type Pipeline,
  parse,
  type Statement,
  type SyntaxNode,
  type While,
} from 'unbash';
import { lineFinder } from '../hits.js';
import { withoutLauncher } from './programs.js';

export interface ShellCommand {
  /** Without quotes, leading assignments, or a launcher such as `npx`. */
  words: string[];
  /** Counted from 0. */
  lineOffset: number;
  /** Whether the script can succeed although this command fails, or never runs. */
  isIgnored: boolean;
}

/** What the commands so far have done to a shell. A subshell gets a copy. */
interface ShellState {
  stopsOnError: boolean;
  hasPipefail: boolean;
  hasExited: boolean;
  /** A trap replaces the script's exit status with 0. */
  hasTrappedExit?: boolean;
}

/** What the syntax around a node means for the commands in it. */
interface Scope {
  source: string;
  /** How many scripts `source` is nested in, as a here-document for example. */
  depth: number;
  lineOffsetAt(position: number): number;
  shell: ShellState;
  isIgnored: boolean;
  /** A later statement replaces this one's exit status, so a failure counts only if `||` handles it. */
  isStatusLost: boolean;
  /** The node may not run, so an `exit` in it need not end the script. */
  isConditional: boolean;
  /** In a branch, a loop or a function. What runs next is not known there, so no status is taken for lost. */
  isInBlock: boolean;
}

const MAX_NESTED_SCRIPTS = 8;
const ALWAYS_SUCCEEDS =
  /^(true|:|(exit|return) 0|(echo|printf)\b.*|(\[|test) (\w+|(?<same>\w+) (==?|-eq) \k<same>)( \])?)$/;
const EXITS_WITH_FAILURE = /^((exit|return) [^0]|false$)/;
const PIPE_SINK = /^(cat|tee|tail|head|true)\b/;
const SHELL_READING_STDIN = /^(ba|da|z)?sh( -\w+)*$/;

/**
 * The simple commands of a script, those in substitutions included. Only the common ways to swallow a failure mark a
 * command as ignored: any other failure is taken to count.
 */
export function commandsOf(source: string, stopsOnError = false, depth = 0): ShellCommand[] {
  const lineAt = lineFinder(source);
  return commandsIn(parse(source), {
    source,
    depth,
    lineOffsetAt: (position) => lineAt(position) - 1,
    shell: { stopsOnError: stopsOnError || /^#!.* -\w*e/.test(source), hasPipefail: false, hasExited: false },
    isIgnored: false,
    isStatusLost: false,
    isConditional: false,
    isInBlock: false,
  });
}

function commandsIn(node: SyntaxNode, scope: Scope): ShellCommand[] {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return inSequence(node.commands, scope);
    case 'AndOr':
      return inAndOr(node, scope);
    case 'Pipeline':
      return inPipeline(node, scope);
    case 'Command':
      return inSimpleCommand(node, scope);
    case 'TestCommand':
    case 'ArithmeticCommand':
      return [
        ...inChildren(node, scope),
        { words: ['['], lineOffset: scope.lineOffsetAt(node.pos), isIgnored: ignoresFailure(scope) },
      ];
    case 'Function':
      return inChildren(node, ignoredIf(!isCalled(node.name.value, scope.source), blockScope(scope)));
    case 'Subshell':
      return commandsIn(node.body, subshellScope(scope));
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      // With escaped backticks, positions refer to a text of the script's own.
      if (node.script?.source !== undefined)
        return inNestedScript(node.script.source, node.pos, false, scope);
      return inChildren(node, subshellScope(scope));
    case 'If':
    case 'While':
      return inConditional(node, scope);
    case 'For':
    case 'ArithmeticFor':
    case 'Select':
    case 'Case':
      return inChildren(node, blockScope(scope));
    case 'Word':
    case 'HereDoc':
      // No command takes its exit status from a substitution in its arguments or input.
      return inChildren(node, ignoredIf(true, scope));
    default:
      return inChildren(node, scope);
  }
}

function inChildren(node: SyntaxNode, scope: Scope): ShellCommand[] {
  return childrenOf(node).flatMap((child) => commandsIn(child, scope));
}

function inSequence(statements: readonly Statement[], scope: Scope): ShellCommand[] {
  const texts = statements.map(({ pos, end }) => scope.source.slice(pos, end));
  const lastStatusRead = texts.findLastIndex((text) => /\$\?|PIPESTATUS/.test(text));
  const lastWait = texts.findLastIndex((text) => /\bwait\b/.test(text));
  return statements.flatMap(({ command, background }, at) => {
    const next = texts[at + 1];
    // A bare `exit` passes on the status of the command before it.
    const isFollowed = next !== undefined && next !== 'exit' && at >= lastStatusRead;
    const isStatusLost = scope.isStatusLost || (isFollowed && !scope.shell.stopsOnError && !scope.isInBlock);
    if (background) return commandsIn(command, ignoredIf(at >= lastWait, subshellScope(scope)));
    if (command.type === 'AndOr') return inAndOr(command, { ...scope, isStatusLost }, next);
    return commandsIn(command, { ...scope, isStatusLost });
  });
}

function inAndOr({ commands, operators }: AndOr, scope: Scope, nextStatement = ''): ShellCommand[] {
  return commands.flatMap((command, at) => {
    const orAt = operators.indexOf('||', at);
    const handler = orAt < 0 ? [] : textsIn(commands[orAt + 1]);
    const isSwallowed =
      handler.length > 0 &&
      handler.every((text) => ALWAYS_SUCCEEDS.test(text)) &&
      !EXITS_WITH_FAILURE.test(textsIn(commands[orAt + 2])[0] ?? nextStatement);
    const earlier = commands.slice(0, at);
    const isBypassed =
      operators[at - 1] === '||'
        ? at === 1 && alwaysSucceeds(commands[0])
        : at > 0 && neverSucceeds(commands[at - 1]);
    const isSureToRun = earlier.every((each, index) => operators[index] === '&&' && alwaysSucceeds(each));
    return commandsIn(command, {
      ...ignoredIf(isSwallowed || isBypassed, scope),
      isStatusLost: scope.isStatusLost && orAt < 0,
      isConditional: scope.isConditional || !isSureToRun,
    });
  });
}

function inPipeline({ commands }: Pipeline, scope: Scope): ShellCommand[] {
  const lastSink = commands.findLastIndex((command) => PIPE_SINK.test(textsIn(command)[0] ?? ''));
  return commands.flatMap((command, at) =>
    commandsIn(command, ignoredIf(at < lastSink && !scope.shell.hasPipefail, subshellScope(scope))),
  );
}

/** A condition's failure counts only where a branch can fail the script. */
function inConditional(node: If | While, scope: Scope): ShellCommand[] {
  const canFail = textsIn(node).some((text) => EXITS_WITH_FAILURE.test(text));
  const block = blockScope(scope);
  if (node.type === 'If' && (alwaysSucceeds(node.clause) || neverSucceeds(node.clause))) {
    const isTaken = (child: SyntaxNode): boolean => (child === node.then) === alwaysSucceeds(node.clause);
    return childrenOf(node)
      .filter((child) => child !== node.clause)
      .flatMap((child) =>
        commandsIn(child, isTaken(child) ? (child.type === 'Elif' ? block : scope) : ignoredIf(true, block)),
      );
  }
  const inClauseAndBranches = (parent: SyntaxNode, clause: SyntaxNode): ShellCommand[] =>
    childrenOf(parent).flatMap((child) =>
      child.type === 'Elif'
        ? inClauseAndBranches(child, child.clause)
        : commandsIn(child, ignoredIf(child === clause && !canFail, block)),
    );
  return inClauseAndBranches(node, node.clause);
}

function inSimpleCommand(node: Command, scope: Scope): ShellCommand[] {
  // Without a program, as in `out=$(npm test)`, the exit status is that of the substitution.
  if (!node.name)
    return childrenOf(node)
      .flatMap(childrenOf)
      .flatMap((value) => inChildren(value, scope));

  const { shell } = scope;
  const words = wordsOf(node);
  const text = words.join(' ');
  const input = node.redirects.find((redirect) => redirect.type === 'HereDoc')?.body;
  if (input && SHELL_READING_STDIN.test(text)) {
    return inNestedScript(input.text, input.pos, / -\w*e/.test(text), scope);
  }
  const commands = [
    ...inChildren(node, scope),
    { words, lineOffset: scope.lineOffsetAt(node.pos), isIgnored: ignoresFailure(scope) },
  ];
  if (/^set .*[-+]\w*e\w*( |$)/.test(text)) shell.stopsOnError = !/\s\+\w*e/.test(text);
  if (/^set .*pipefail/.test(text)) shell.hasPipefail = !/\+o pipefail/.test(text);
  const replacesShell = node.name.value === 'exec' && node.args.length > 0;
  if (!scope.isConditional && (replacesShell || /^exit( 0+)?$/.test(text))) shell.hasExited = true;
  if (/^trap (.*; *)?exit 0;? .*\b(EXIT|ERR|0)\b/.test(text)) shell.hasTrappedExit = true;
  return commands;
}

function inNestedScript(
  source: string,
  position: number,
  stopsOnError: boolean,
  scope: Scope,
): ShellCommand[] {
  if (scope.depth >= MAX_NESTED_SCRIPTS) return [];
  return commandsOf(source, stopsOnError, scope.depth + 1).map(({ words, lineOffset, isIgnored }) => ({
    words,
    lineOffset: scope.lineOffsetAt(position) + lineOffset,
    isIgnored: isIgnored || ignoresFailure(scope),
  }));
}

function ignoresFailure({ isIgnored, isStatusLost, shell }: Scope): boolean {
  return isIgnored || isStatusLost || shell.hasExited || shell.hasTrappedExit === true;
}

function alwaysSucceeds(node: SyntaxNode | undefined): boolean {
  return ALWAYS_SUCCEEDS.test(loneCommandIn(node));
}

function neverSucceeds(node: SyntaxNode | undefined): boolean {
  return loneCommandIn(node) === 'false';
}

/** The text of a node that is one simple command and no more, or else nothing. */
function loneCommandIn(node: SyntaxNode | undefined): string {
  if (node?.type === 'Command') return wordsOf(node).join(' ');
  if (node?.type === 'Statement') return loneCommandIn(node.command);
  return node?.type === 'CompoundList' && node.commands.length === 1 ? loneCommandIn(node.commands[0]) : '';
}

/** A script with no `#!` line may be a library, and one that runs `"$@"` may call any of them. */
function isCalled(name: string, source: string): boolean {
  const isLibrary = !source.startsWith('#!');
  return (
    isLibrary ||
    /\$\{?[@1]/.test(source) ||
    source.split(/[^\w:.-]+/).filter((word) => word === name).length > 1
  );
}

function ignoredIf(isIgnored: boolean, scope: Scope): Scope {
  return isIgnored ? { ...scope, isIgnored } : scope;
}

function subshellScope(scope: Scope): Scope {
  return { ...scope, shell: { ...scope.shell } };
}

function blockScope(scope: Scope): Scope {
  return { ...scope, isStatusLost: false, isConditional: true, isInBlock: true };
}

/** The text of each simple command in `node`, substitutions aside. */
function textsIn(node: SyntaxNode | undefined): string[] {
  if (!node) return [];
  return node.type === 'Command' ? [wordsOf(node).join(' ')] : childrenOf(node).flatMap(textsIn);
}

function wordsOf({ name, args }: Command): string[] {
  if (!name) return [];
  return withoutLauncher([name, ...args].map((word) => (word.type === 'Word' ? word.value : word.text)));
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}
