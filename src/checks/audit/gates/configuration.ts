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
  /** Its settings in any other section of a shared file. */
  keys?: RegExp;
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
    files: /^(\.?pytest\.ini|tox\.ini|conftest\.py|\.coveragerc|\.?pytest\.toml)$/,
    section: /pytest|coverage/,
  },
  {
    command: /\b(mypy|ruff|flake8|pyright)\b/,
    files: /^(\.?(mypy\.ini|ruff\.toml)|\.flake8|pyrightconfig\.json)$/,
    section: /mypy|ruff|flake8|pyright/,
  },
  {
    command: /\bcargo\b/,
    files: /^(\.?clippy|nextest|\.?rustfmt)\.toml$/,
    section: /^(lib|test|profile\.test|(workspace\.)?lints.*)$/,
    keys: /^(autotests|test|doctest|harness|(default-)?members|exclude)$/,
  },
  { command: /\bgolangci-lint\b/, files: /^\.golangci\./ },
  { command: /\bmvnw?\b/, files: /^(pom\.xml|(maven|jvm)\.config|junit-platform\.properties|testng\.xml)$/ },
  { command: /\bgradlew?\b/, files: /\.gradle(\.kts)?$|^(gradle|junit-platform)\.properties$|^testng\.xml$/ },
  {
    command: /\b(dotnet|msbuild)\b/,
    files: /\.([cf]sproj|slnx?|props|targets|runsettings)$|^xunit\.runner\.json$/,
  },
  { command: /\b(cmake|ctest)\b/, files: /^(CMakeLists\.txt|CMakePresets\.json)$|\.cmake$/ },
  { command: /\bnx\b/, files: /^(nx|project)\.json$/ },
  { command: /\bsbt\b/, files: /\.sbt$/ },
];

/** Settings of the launcher that change how every script runs. */
const LAUNCHER_SETTING = /^(script-shell|node-options|if-present|ignore-scripts)$/;

/** A project's dependencies and version change often, and say nothing of what is checked. */
const DEPENDENCY_OR_VERSION =
  /^<\/?(dependency|groupId|scope|[\w.-]*version\w*|Package\w*|tag|[\w.]*Timestamp)\b|^(api|\w*[iI]mplementation|version)\b/i;

/** Their names are common words, or their files are followed as scripts. */
const GENERAL_PROGRAM = /^(test|make|just|git|go|diff)$/;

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
  const read = (file: FileVersion | undefined): ToolSetting[] =>
    file ? settingsOfFile(commands, path, file.text) : [];
  return [read(before), read(after)];
}

/** The settings in a file that affect these commands. `isNamed`: a command names the file as its settings. */
export function settingsOfFile(
  commands: string[],
  path: string,
  text: string,
  isNamed = false,
): ToolSetting[] {
  const name = nameOf(path);
  const tools = toolsOf(commands);
  const isToolSection = (section: string): boolean => tools.some((tool) => tool.section?.test(section));
  if (name === '.npmrc') return settingsIn(text).filter(({ key }) => LAUNCHER_SETTING.test(key));
  if (name === 'package.json') return manifestSettings(text, isToolSection);
  if (SHARED_CONFIG_FILE.test(name))
    return settingsIn(text).filter(
      ({ section, key }) => isToolSection(section) || tools.some(({ keys }) => keys?.test(key)),
    );
  const isToolFile = isNamed || tools.some(({ files }) => files.test(name) || files.test(path));
  return isToolFile ? settingsIn(text).filter((setting) => !DEPENDENCY_OR_VERSION.test(setting.text)) : [];
}

const toolsByCommands = new WeakMap<string[], Tool[]>();

function toolsOf(commands: string[]): Tool[] {
  const known = toolsByCommands.get(commands);
  if (known) return known;
  const programs = new Set(commands.flatMap((text) => /^(?:\S*\/)?([\w-]+)(?: |$)/.exec(text)?.[1] ?? []));
  const tools = [
    ...TOOLS.filter(({ command }) => commands.some((text) => command.test(text))),
    ...[...programs].filter((program) => !GENERAL_PROGRAM.test(program)).map(toolNamed),
  ];
  toolsByCommands.set(commands, tools);
  return tools;
}

/** Nearly every tool names its settings after itself: `.rspec`, `Rakefile`, `phpunit.xml`, `.cargo/config.toml`, `[tool.poe]`. */
function toolNamed(program: string): Tool {
  const endings =
    'rc(\\..+)?|ignore|file(\\.\\w+)?|\\.conf(ig)?(\\..+)?|\\.(jsonc?|ya?ml|toml|ini|cfg|xml|neon|build|exs)(\\.dist)?';
  return {
    command: new RegExp(program),
    files: new RegExp(`^\\.${program}$|^\\.?${program}(${endings})$|(^|/)\\.${program}/config`, 'i'),
    section: new RegExp(`^(tool[.:])?${program}([.:]|$)`),
  };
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
