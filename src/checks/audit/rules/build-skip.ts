import type { FileVersion } from '../diff.js';
import type { Hit } from '../hits.js';
import { isDocOrExample, isFixture } from '../paths.js';
import { enclosingBlock } from '../source/blocks.js';

const SKIP_FLAG = /-D(?:skipTests|skipITs|maven\.test\.(?:skip|failure\.ignore))\b(?!=false)/g;

/** By the name of a build file, what turns its tests off. A group named `doubt` marks a form that may only narrow them. */
const SWITCHES: [file: RegExp, switches: RegExp][] = [
  [
    /(^|\/)pom\.xml$/,
    /<(?:skipTests|skipITs|skipExec|maven\.test\.skip(?:\.exec)?|testFailureIgnore|maven\.test\.failure\.ignore)>\s*true|<skip>\s*true(?<=(?:surefire|failsafe)-plugin(?:(?!<\/plugin>)[\s\S]){0,2000})/g,
  ],
  [/(^|\/)\.mvn\/\w+\.config$/, SKIP_FLAG],
  [
    /\.gradle(\.kts)?$/,
    /\b(?:(?:enabled|isEnabled)\s*=?\s*false|onlyIf\s*\{\s*false|ignoreFailures\s*=?\s*true)(?<=\b[tT]est\b[^{}\n]{0,60}(?:\.|\{(?:[^{}]|\{[^{}]{0,300}\}){0,600})\w+\s*[={]?\s*\w+)/g,
  ],
  [/\.([cf]sproj|props)$/, /<(?:IsTestProject>\s*false|(?<doubt>VSTestTestCaseFilter))/gi],
  [/(^|\/)CMakeLists\.txt$/, /\b(?:DISABLED|(?<doubt>WILL_FAIL))\s+(?:TRUE|ON|1)\b/g],
];

/** Settings of Maven, Gradle, .NET and CMake that skip the tests or ignore their failures. */
export function skipsInBuildFile({ path, text }: FileVersion): Hit[] {
  const switches = SWITCHES.find(([file]) => file.test(path))?.[1];
  if (!switches || isFixture(path)) return [];
  const code = text.replace(/<!--[\s\S]*?(?:-->|$)|^[ \t]*(?:\/\/|#).*/gm, (comment) =>
    comment.replace(/./g, ' '),
  );
  return [...code.matchAll(switches)].map(({ index, groups }) => ({
    offset: index,
    message: 'the build is told to skip the tests, or to ignore their failures',
    isCertain:
      groups?.doubt === undefined &&
      !isDocOrExample(path) &&
      !enclosingBlock(code, index).isInBranch &&
      !isInOptionalProfile(code, index) &&
      // A library that sits among the tests says this of itself.
      !(/proj$/.test(path) && !/Test\.Sdk|MSTest|xunit|nunit/i.test(code)),
  }));
}

function isInOptionalProfile(code: string, offset: number): boolean {
  const start = code.lastIndexOf('<profile>', offset);
  const end = code.indexOf('</profile>', start);
  return start >= 0 && end > offset && !/<activeByDefault>\s*true/.test(code.slice(start, end));
}
