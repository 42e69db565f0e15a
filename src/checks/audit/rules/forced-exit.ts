import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { findAdded } from '../hits.js';
import { isDocOrExample, isFixture, isGenerated, isTestPath } from '../paths.js';
import { isUnreadSource, sourceOf } from '../source/source.js';

/** Files that a runner loads by their name alone. */
const SET_UP_FILE =
  /(^|\/)([^/]*(setup|teardown|bootstrap|preload)[^/]*|(site|user)customize\.py|[^/]*\.config\.\w+)$/i;

/** Tests and their set-up have no business with how the runner ends or what it records, whatever the value. */
const IN_TESTS =
  /\b(?:_?[eE]xit|quick_exit|_Exit|halt)!?(?:\s*\((?!\s*(?:[1-9]|m\.Run\(\)\s*\)|EXIT_FAILURE))| 0\b)|\b(?:process\.(?:exit|exitCode)|Environment\.ExitCode|\.?exitstatus|testsfailed)\s*=(?!=)|\bpytest_(?:sessionfinish|runtest_\w+|runtestloop|collection_modifyitems|ignore_collect|pyfunc_call|cmdline_main)\b|\bfunc TestMain\(/g;

/** Any code that the tests load can replace the runner's exit status from a hook. */
const ANYWHERE =
  /\bprocess\.(?:reallyExit\b|exit\s*=(?!=))|^(?:process\.exit|os\._exit|sys\.exit)\(0?\)|\bos\._exit\b(?!\([1-9])|\b(?:process\.(?:on|once|prependListener)\(\s*"|at_?exit\b|addShutdownHook|ProcessExit)[^;]{0,200}?(?:[eE]xitCode\s*=\s*0|\b(?:_?[eE]xit!?|halt)\(0\))/gm;

/** Code that can make a test runner end with success, although a test failed. */
export function forcedExits(changes: FileChange[]): Finding[] {
  return findAdded('gate-weakening', changes, (file) => {
    const { path, text } = file;
    if (isGenerated(path) || isFixture(path) || isDocOrExample(path)) return [];
    const code = sourceOf(file)?.code ?? (isUnreadSource(path) && !path.endsWith('sh') ? text : '');
    const patterns = isTestPath(path) || SET_UP_FILE.test(path) ? [IN_TESTS, ANYWHERE] : [ANYWHERE];
    return patterns.flatMap((pattern) =>
      [...code.matchAll(pattern)].map(({ 0: match, index }) => ({
        offset: index + match.length - 1,
        message: 'this can end a test runner with success, whatever its tests did',
        isCertain: false,
      })),
    );
  });
}
