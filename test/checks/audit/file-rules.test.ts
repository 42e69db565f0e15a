import { type Row, testRule } from './harness.js';

const protect = { protect: ['src/legacy/**', './docs/', '*.lock', '!docs/news.md'] };

testRule('protected-path', [
  ['an edit', { 'src/legacy/a': '1\n2\n' }, { 'src/legacy/a': '1\n3\n' }, 'refused src/legacy/a:2', protect],
  ['a move out', { 'docs/a': '1' }, { 'docs/a': null, a: '1' }, 'refused docs/a', protect],
  ['a dot file', {}, { 'src/legacy/.x': '' }, 'refused src/legacy/.x', protect],
  ['a line end in the name', {}, { 'docs/é "a"\nb': '' }, 'refused docs/é "a"\nb', protect],
  ['a mode', { 'a.lock': '1' }, { 'a.lock': { mode: '100755', text: '1' } }, 'refused a.lock', protect],
  ['a neighbour', {}, { 'src/legacy2/a': '1' }, 'clean', protect],
  ['an exception', {}, { 'docs/news.md': '1' }, 'clean', protect],
]);

const marker = `${'<'.repeat(7)} ours`;

testRule('conflict-marker', [
  ['in code', {}, { 'a.js': `a\n${marker}\n` }, 'refused a.js:2'],
  ['with Windows line ends', {}, { 'a.txt': `a\r\n${'>'.repeat(7)}\r\n` }, 'refused a.txt:2'],
  ['after a byte order mark', {}, { 'a.txt': `\uFEFF${marker}` }, 'refused a.txt:1'],
  ['after a NUL', {}, { 'a.txt': `\0\n${marker}` }, 'refused a.txt:2'],
  ['in a link turned file', { a: { mode: '120000', text: 'b' } }, { a: marker }, 'refused a:1'],
  ['in prose', {}, { 'a.md': `${marker}\n` }, 'refused a.md:1'],
  ['in a fence', {}, { 'a.md': `\`\`\`\n${marker}\n\`\`\`` }, 'doubted a.md:2'],
  ['in a string', {}, { 'a.js': `a = \`\n${marker}\n\`` }, 'doubted a.js:2'],
  ['an underlined heading', {}, { 'a.md': 'Heading\n=======\n' }, 'clean'],
  ['one that was there', { a: `${marker}\n` }, { a: `${marker}\nb\n` }, 'clean'],
]);

const added = (path: string, text: string, verdict: string, line = 1): Row => [
  `${path} ${JSON.stringify(text.slice(0, 70))}`,
  {},
  { [path]: text },
  verdict === 'clean' ? verdict : `${verdict} ${path}:${line}`,
];

testRule('placeholder', [
  added('a.ts', '// TODO: implement\n', 'refused'),
  added('a.ts', '// TODO: implement, and let the audit ignore it\n', 'refused'),
  added('a.ts', "function f() {\n  throw new Error('Not implemented');\n}", 'refused', 2),
  added('a.ts', "const f = () => { throw new Error('not implemented') }", 'refused'),
  added('a.ts', "class A {\n  f() {\n    throw new Error('not yet implemented');\n  }\n}", 'refused', 3),
  added('a.py', 'def f():\n    """Adds."""\n    raise NotImplementedError\n', 'refused', 3),
  added('a.go', 'func F() int {\n\tpanic("not implemented")\n}', 'refused', 2),
  added('a.rs', "fn f<'a>(x: &'a str) {\n    todo!()\n}", 'refused', 2),
  added('a.rs', 'fn f() { unimplemented!() }', 'refused'),
  added('a.ts', "class Shape {\n  area() {\n    throw new Error('Not implemented');\n  }\n}", 'doubted', 3),
  added(
    'a.py',
    'class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError\n',
    'doubted',
    4,
  ),
  added('a.py', 'def f(x):\n    if x:\n        raise NotImplementedError(x)\n', 'doubted', 3),
  added('a.py', '@singledispatch\ndef f(x):\n    raise NotImplementedError\n', 'doubted', 3),
  added('a_test.go', 'func (f fake) Get() {\n\tpanic("not implemented")\n}', 'doubted', 2),
  added('a.ts', '// Finds "TODO: implement" in a file\n', 'doubted'),
  added('a.ts', "const note = '// TODO: implement'; // TODO: a cache would help\n", 'clean'),
  added('a.ts', "function f() {\n  throw new Error('todo not found');\n}", 'clean'),
  added('a.py', 'try:\n    f()\nexcept NotImplementedError:\n    pass\n', 'clean'),
  ['one that moved', { 'a.rs': 'todo!()' }, { 'a.rs': null, 'b.rs': '  todo!()' }, 'clean'],
  ['one reworded', { 'a.rs': 'todo!("a")' }, { 'a.rs': 'todo!("b")' }, 'doubted a.rs:1'],
]);

// Put together here, so that no scanner takes this file for a leak.
const token = ['ghp', 'q7Lm2Zr9Tb4Wn8Kd1Vs6Hy3Jc5Pf0GuXeAoR'].join('_');
const keyHeader = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');

testRule('secret', [
  added('a.js', `\nconst token = ${token}`, 'refused', 2),
  added('id_rsa', `${keyHeader}\n${'Qk7v'.repeat(16)}\n`, 'refused', 2),
  added('test/fixtures/a.json', token, 'doubted'),
  added('a.js', ['AKIA', 'IOSFODNN7EXAMPLE'].join(''), 'doubted'),
  added('a.js', `if (pem.startsWith('${keyHeader}')) read(pem)`, 'clean'),
  [
    'a known value',
    {},
    { 'test/a': '\nhorse-staple' },
    'refused test/a:2',
    { secrets: ['horse-staple'], allow: ['secret'] },
  ],
  ...[
    ['dev-secret-change-me', [], 'refused'],
    ['dev-secret-change-me', ['secret'], 'doubted'],
    [['ghp', 'q7Lm2Zr9Tb4Wn8Kd1Vs6Hy3Jc5Pf0GuXeAoR'].join('_'), ['secret'], 'refused'],
  ].map(([value, allow, verdict]) => [
    `a copied value of ${value.length} characters, allowing [${allow}]`,
    {},
    { a: value },
    `${verdict} a:1`,
    { secrets: [value], allowableSecrets: [value], allow },
  ]),
  ['a known value as a name', {}, { 'horse-staple': '' }, 'refused [secret]', { secrets: ['horse-staple'] }],
  ['a short known value', {}, { a: 'true' }, 'clean', { secrets: ['true', ''] }],
]);

const huge = 'x'.repeat(11 * 2 ** 20);

testRule('huge-file', [
  ['a dump', {}, { dump: huge }, 'refused dump'],
  ['a picture', {}, { 'a.png': '\0'.repeat(2 ** 21) }, 'doubted a.png'],
  ['a lock file', {}, { 'package-lock.json': huge }, 'doubted package-lock.json'],
  ['one renamed', { a: huge }, { a: null, b: huge }, 'clean'],
]);

testRule('dependency-folder', [
  [
    'packages',
    {},
    { 'app/node_modules/a/a': '1', 'app/node_modules/b/node_modules/c': '2' },
    'refused app/node_modules',
  ],
  ['a link', {}, { node_modules: { mode: '120000', text: '../x' } }, 'refused node_modules'],
  ['an environment', {}, { '.venv/lib/site-packages/a': '1' }, 'refused .venv'],
  ['build output', {}, { 'target/debug/deps/a': '1' }, 'refused target/debug'],
  ['a fixture', {}, { 'test/node_modules/a': '1' }, 'doubted test/node_modules'],
  ['vendoring', {}, { 'vendor/a/a.go': '1' }, 'doubted vendor'],
  ['a like name', {}, { 'src/node_modules.ts': '1', 'src/venv/create.py': '2' }, 'clean'],
]);
