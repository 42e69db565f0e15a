import type { Git } from './git.js';

/** `git describe`, and the tools that run it or read tags in their own way. */
const READS_TAGS = [
  'git.{0,60}describe',
  'setuptools[-_]scm|hatch-vcs|versioneer|versioningit|dunamai|dynamic-versioning|source *= *"scm"',
  'vergen|git-version|gitversion|minver|axion-release|nebula.release|dynver|jgitver',
].join('|');

const BUILD_FILES = [
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'package.json', 'Cargo.toml', 'build.rs', 'pom.xml'],
  ...[
    '*[Mm]akefile',
    '*.mk',
    'CMakeLists.txt',
    '*.cmake',
    'meson.build',
    'configure.ac',
    '[Jj]ustfile',
    '*.sh',
  ],
  ...['*.gradle', '*.gradle.kts', '*.sbt', '*.csproj', '*.props', '*.config.*'],
];

/** Whether the project's build, or one of these shell lines, looks as if it took a version from the nearest tag. */
export async function takesVersionFromTags(
  git: Git,
  commit: string | null,
  lines: string[],
): Promise<boolean> {
  if (lines.some((line) => new RegExp(READS_TAGS, 'i').test(line))) return true;
  if (commit === null) return false;
  const paths = BUILD_FILES.map((name) => `:(glob)**/${name}`);
  const search = [
    'grep',
    '--quiet',
    '--ignore-case',
    '--extended-regexp',
    '-e',
    READS_TAGS,
    commit,
    '--',
    ...paths,
  ];
  return (await git.tryRun(search)).exitCode === 0;
}
