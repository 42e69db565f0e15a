import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Help } from 'commander';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.js';
import { settingsJsonSchema } from '../src/config/json-schema.js';

const ROOT = join(import.meta.dirname, '..');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(
    marked.lexer(read(page)),
    (token) => void (types.includes(token.type) && found.push(token)),
  );
  return found;
}

const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading in it', () => {
  const links = PAGES.flatMap((page) => tokensOf(page, 'link', 'image').map(({ href }) => ({ page, href })));
  const broken = links.filter(({ page, href }) => {
    if (href.startsWith('https:')) return false;
    const [path, anchor] = href.split('#');
    const target = path === '' ? page : join(dirname(page), path);
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(broken).toEqual([]);
});

test('every command and setting is in the manual', () => {
  const commands = new Help().visibleCommands(buildProgram()).map((command) => command.name());
  const manual = PAGES.map(read).join('');
  expect(commands.filter((name) => !new RegExp(`(\`|supervise )${name}\\b`).test(manual))).toEqual([]);
  const { properties } = JSON.parse(settingsJsonSchema());
  const keys = [...Object.keys(properties), ...Object.keys(properties.limits.properties)];
  expect(keys.filter((key) => !new RegExp(`\`${key}[\`.]`).test(read('docs/settings.md')))).toEqual([]);
});
