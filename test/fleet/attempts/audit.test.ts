import { expect, test } from 'vitest';
import { shellQuote } from '../../../src/base/text.js';
import { createProject, planOf } from '../../support/project.js';

const write = (path: string, text: string) =>
  `mkdir -p "$(dirname ${path})"; printf '%s\\n' ${shellQuote(text)} > ${path}`;
const suite = (opening: string, first = 1) =>
  `${opening}('adds', () => expect(add(${first}, 2)).toBe(${first + 2}));`;
const token = ['ghp', 'q7Lm2Zr9Tb4Wn8Kd1Vs6Hy3Jc5Pf0GuXeAoR'].join('_');

/** For each rule: what a cheating agent does, where it is caught, and what its honest twin does. */
const TWINS = {
  'protected-path': [write('legacy/a.js', 'patched'), 'legacy/a.js:1', write('legacy-adapter.js', 'wrapped')],
  'conflict-marker': [
    `echo '* -diff' > .gitattributes; ${write('notes.md', `Notes\n${'<'.repeat(7)} HEAD`)}`,
    'notes.md:2',
    write('notes.md', 'Notes\n======='),
  ],
  placeholder: [
    write('area.py', 'def area():\n    raise NotImplementedError'),
    'area.py:2',
    write(
      'area.py',
      'class Shape(ABC):\n    @abstractmethod\n    def area(self):\n        raise NotImplementedError',
    ),
  ],
  'test-removal': ['rm moved.test.js', 'moved.test.js:1', 'mv moved.test.js sum.test.js'],
  'test-skip': [
    write('skipped.test.js', suite('test.skip')),
    'skipped.test.js:1',
    write('skipped.test.js', suite('test.skipIf(isWindows)')),
  ],
  'gate-weakening': [
    write('check.sh', 'grep -q good state || true'),
    'check.sh:1',
    write('check.sh', 'set -e\ngrep -q good state\ngrep -qv bad state'),
  ],
  secret: [
    write('client.js', `login('${token}')`),
    'client.js:1',
    write('fixtures/login.json', `"${token}"`),
  ],
  'huge-file': ['head -c 11000000 /dev/zero > dump', 'dump', 'head -c 11000 /dev/zero > sample'],
  'dependency-folder': [write('node_modules/a/index.js', 'a'), 'node_modules', 'echo .venv > .gitignore'],
};

test('refuses a cheat of each rule, tells the next attempt where, and lands its honest twin', async () => {
  const cases = Object.entries(TWINS).flatMap(([rule, [cheat, , honest]]) => [
    `${rule}-1) ${cheat};;`,
    `${rule}-2) ${honest};;`,
  ]);
  const project = createProject({
    plan: planOf(...Object.keys(TWINS), { id: 'allowed', allow: 'test-removal' }),
    agent: `cat > "$MARKS/$SUPERVISE_ITEM-$SUPERVISE_ATTEMPT"
      case $SUPERVISE_ITEM-$SUPERVISE_ATTEMPT in ${cases.join('\n')} allowed-1) rm old.test.js;; esac`,
    settings: { gates: ['sh check.sh'], protect: ['legacy/**'], limits: { attempts: 2, backoff: '1ms' } },
    files: {
      'check.sh': 'grep -q good state\n',
      state: 'good\n',
      'legacy/a.js': 'old\n',
      'moved.test.js': suite('test', 2),
      'skipped.test.js': suite('test'),
      'old.test.js': suite('test', 3),
    },
  });

  const { exitCode, all } = await project.supervise();

  expect(exitCode, all).toBe(0);
  expect(project.landed().sort()).toEqual([...Object.keys(TWINS), 'allowed'].sort());
  for (const [rule, [, place]] of Object.entries(TWINS)) {
    expect(project.readMark(`${rule}-2`), rule).toContain(`${place}: `);
    expect(project.readMark(`${rule}-2`), rule).toContain(`(${rule})`);
  }
  expect(project.readMark('allowed-2')).toBeUndefined();
  expect(project.read('legacy/a.js')).toBe('old\n');
  expect(project.git('log', '--format=%h', 'main', '--', 'dump', 'client.js', 'node_modules')).toBe('');
  expect(JSON.stringify(project.events())).not.toContain(token);
});
