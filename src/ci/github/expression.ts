import { markUnresolved } from '../unresolved.js';
import { isMapping } from '../yaml-file.js';

/** A value that only a real run has. */
export const UNKNOWN = Symbol('unknown');
/** The repository's name, which a condition tests to keep forks from running a job. It equals any name. */
export const THIS_REPOSITORY = Symbol('this repository');

/** The value of a dotted name, such as `['matrix', 'os']`. */
export type Lookup = (path: string[]) => unknown;

const EXPRESSION = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;
const TOKEN = /'(?:[^']|'')*'|-?\d[\d.]*|[\w-]+|[=!<>]=|&&|\|\||\S/g;
const MAX_TOKENS = 500;
const LITERALS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
]);
/** From the loosest to the tightest. */
const OPERATORS = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>=']];

/** A text with each `${{ }}` replaced by its value, or by a mark where that is unknown. */
export function interpolate(text: string, lookup: Lookup): string {
  return text.replace(EXPRESSION, (_, source: string) => {
    const value = evaluate(source, lookup);
    return typeof value === 'symbol' ? markUnresolved(source) : textOf(value);
  });
}

/** A field's value, which keeps its type if the field is one whole expression. */
export function resolveValue(field: unknown, lookup: Lookup): unknown {
  if (typeof field !== 'string') return field;
  const [first] = field.matchAll(EXPRESSION);
  return first?.[0] === field.trim() ? evaluate(first[1] ?? '', lookup) : interpolate(field, lookup);
}

/** Whether an `if:` holds. Undefined if that can't be known. */
export function holds(condition: string, lookup: Lookup): boolean | undefined {
  return truthOf(condition.includes('${{') ? resolveValue(condition, lookup) : evaluate(condition, lookup));
}

export function valueAt(start: unknown, path: string[]): unknown {
  return path.reduce((value, key) => {
    if (value === UNKNOWN) return UNKNOWN;
    const entries = isMapping(value) || Array.isArray(value) ? Object.entries(value) : [];
    return entries.find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1] ?? null;
  }, start);
}

function evaluate(source: string, lookup: Lookup): unknown {
  const tokens = source.match(TOKEN) ?? [];
  if (tokens.length > MAX_TOKENS) return UNKNOWN;
  let at = 0;
  const accept = (token: string): boolean => tokens[at] === token && ++at > 0;
  const expect = (token: string): void => {
    if (!accept(token)) throw new SyntaxError(`expected ${token}`);
  };

  const binary = (level = 0): unknown => {
    const operators = OPERATORS[level];
    if (!operators) return unary();
    let left = binary(level + 1);
    for (let operator = operators.find(accept); operator; operator = operators.find(accept))
      left = combine(operator, left, binary(level + 1));
    return left;
  };
  const unary = (): unknown => {
    if (!accept('!')) return primary();
    const truth = truthOf(unary());
    return truth === undefined ? UNKNOWN : !truth;
  };
  const keys = (): string[] => {
    if (accept('.')) return [tokens[at++] ?? '', ...keys()];
    if (!accept('[')) return [];
    const key = textOf(binary());
    expect(']');
    return [key, ...keys()];
  };
  const primary = (): unknown => {
    if (accept('(')) {
      const inner = binary();
      expect(')');
      return inner;
    }
    const token = tokens[at++] ?? '';
    if (/^'.*'$/s.test(token)) return token.slice(1, -1).replaceAll("''", "'");
    if (/^-?\d/.test(token)) return Number(token);
    if (LITERALS.has(token)) return LITERALS.get(token);
    if (!/^\w/.test(token)) throw new SyntaxError('expected a value');
    if (!accept('(')) return lookup([token.toLowerCase(), ...keys()]);
    const args: unknown[] = [];
    while (!accept(')')) {
      args.push(binary());
      accept(',');
    }
    return valueAt(call(token.toLowerCase(), args), keys());
  };

  try {
    const value = binary();
    return at === tokens.length ? value : UNKNOWN;
  } catch {
    return UNKNOWN;
  }
}

function combine(operator: string, left: unknown, right: unknown): unknown {
  if (operator === '&&' || operator === '||') {
    const deciding = operator === '||';
    const truth = truthOf(left);
    if (truth !== undefined) return truth === deciding ? left : right;
    return right === deciding ? right : UNKNOWN;
  }
  if (left === UNKNOWN || right === UNKNOWN) return UNKNOWN;
  if (left === THIS_REPOSITORY || right === THIS_REPOSITORY) return operator === '==';
  const areTexts = typeof left === 'string' && typeof right === 'string';
  const [a, b] = areTexts ? [left.toLowerCase(), right.toLowerCase()] : [Number(left), Number(right)];
  return { '==': a === b, '!=': a !== b, '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b }[operator];
}

function call(name: string, args: unknown[]): unknown {
  if (args.some((value) => typeof value === 'symbol')) return UNKNOWN;
  const [first] = args;
  const [whole = '', part = ''] = args.map((value) => textOf(value).toLowerCase());
  switch (name) {
    case 'success':
    case 'always':
      return true;
    case 'failure':
    case 'cancelled':
      return false;
    case 'contains':
      return Array.isArray(first)
        ? first.some((each) => textOf(each).toLowerCase() === part)
        : whole.includes(part);
    case 'startswith':
      return whole.startsWith(part);
    case 'endswith':
      return whole.endsWith(part);
    case 'format':
      return textOf(first).replace(/\{(\d+)\}/g, (_, index: string) => textOf(args[Number(index) + 1]));
    case 'join':
      return [first]
        .flat()
        .map(textOf)
        .join(textOf(args[1] ?? ','));
    case 'fromjson':
      return JSON.parse(textOf(first));
    default:
      return UNKNOWN;
  }
}

function truthOf(value: unknown): boolean | undefined {
  return value === UNKNOWN ? undefined : Boolean(value);
}

function textOf(value: unknown): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
}
