import type { FileChange, FileVersion } from '../diff.js';
import { fieldsOf, lineOfKey } from './manifest.js';

/** A line of configuration, and the setting that it is part of. */
export interface ToolSetting {
  key: string;
  text: string;
  line: number;
}

interface Tool {
  /** Matches a command that runs it. */
  command: RegExp;
  files: RegExp;
  /** Its part of a file that it shares: a key of `package.json`, or a section of TOML or INI. */
  section?: RegExp;
}

const TOOLS: Tool[] = [
  { command: /\b(jest|react-scripts)\b/, files: /^jest\.config\./, section: /^jest$/ },
  { command: /\bvitest\b/, files: /^vite(st)?\.(config|workspace)\./ },
  { command: /\bmocha\b/, files: /^(\.mocharc|mocha\.opts)/, section: /^mocha$/ },
  { command: /\b(ava|tap|borp)\b/, files: /^(ava\.config\.|\.taprc|\.borp\.)/, section: /^(ava|tap)$/ },
  { command: /\b(nyc|c8)\b/, files: /^\.(nyc|c8)rc/, section: /^(nyc|c8)$/ },
  { command: /\b(playwright|cypress|karma)\b/, files: /^(playwright|cypress|karma)\.conf/ },
  { command: /\btsc\b/, files: /^tsconfig.*\.json$/ },
  { command: /\beslint\b/, files: /^(\.eslint(rc|ignore)|eslint\.config\.)/, section: /^eslintConfig$/ },
  { command: /\bbiome\b/, files: /^biome\.jsonc?$/ },
  {
    command: /\b(pytest|coverage|tox)\b/,
    files: /^(\.?pytest\.ini|tox\.ini|conftest\.py|\.coveragerc)$/,
    section: /pytest|coverage/,
  },
  {
    command: /\b(mypy|ruff|flake8|pyright)\b/,
    files: /^(\.?(mypy\.ini|ruff\.toml)|\.flake8|pyrightconfig\.json)$/,
    section: /mypy|ruff|flake8|pyright/,
  },
  {
    command: /\bcargo\b/,
    files: /^(\.?clippy|nextest)\.toml$/,
    section: /^(lib|test|(workspace\.)?lints.*)$/,
  },
  { command: /\bgolangci-lint\b/, files: /^\.golangci\./ },
];

const SHARED_CONFIG_FILE = /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml)$/;

export function isConfiguration(path: string): boolean {
  const name = nameOf(path);
  return name === '.npmrc' || SHARED_CONFIG_FILE.test(name) || TOOLS.some(({ files }) => files.test(name));
}

/** The settings in a changed file that affect these commands, before and after. */
export function settingsFor(
  commands: string[],
  { path, before, after }: FileChange,
): [ToolSetting[], ToolSetting[]] {
  const name = nameOf(path);
  const tools = TOOLS.filter(({ command }) => commands.some((text) => command.test(text)));
  const isToolSection = (section: string): boolean => tools.some((tool) => tool.section?.test(section));
  const read = (file: FileVersion | undefined): ToolSetting[] => {
    if (!file) return [];
    if (name === '.npmrc') return settingsIn(file.text).filter(({ key }) => key === 'script-shell');
    if (name === 'package.json') return manifestSettings(file.text, isToolSection);
    if (SHARED_CONFIG_FILE.test(name))
      return settingsIn(file.text).filter(
        ({ section, key }) => isToolSection(section) || key === 'autotests',
      );
    return tools.some(({ files }) => files.test(name)) ? settingsIn(file.text) : [];
  };
  return [read(before), read(after)];
}

function manifestSettings(manifest: string, isToolSection: (key: string) => boolean): ToolSetting[] {
  return Object.entries(fieldsOf(manifest))
    .filter(([key]) => isToolSection(key))
    .flatMap(([key, value]) => {
      const line = lineOfKey(manifest, key);
      return settingsIn(JSON.stringify(value, undefined, 1)).map((setting) => ({ ...setting, line }));
    });
}

/** Line by line, which serves JSON, YAML, TOML, INI and code alike. A list's items take the key above them. */
function settingsIn(file: string): (ToolSetting & { section: string })[] {
  let [section, key] = ['', ''];
  return file.split('\n').flatMap((raw, index) => {
    const text = raw.trim().replace(/[,;]$/, '').replaceAll("'", '"');
    section = /^\[+([\w.:-]+)\]+$/.exec(text)?.[1] ?? section;
    key = /^"?([\w-]+)"?\s*[:=]/.exec(text)?.[1] ?? key;
    return /\w/.test(text) && !/^(#|\/\/|\/?\*\s)/.test(text)
      ? [{ section, key, text, line: index + 1 }]
      : [];
  });
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
