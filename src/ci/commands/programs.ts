import type { EcosystemName } from '../../config/detect/ecosystem.js';
import type { Effect } from './effect.js';

const NODE = '(npm|pnpm|yarn|bun)';
/** Options before a subcommand, with the values of those that take one. */
const OPTIONS = String.raw`( (-[CFwc]|--(prefix|dir|cwd|filter|workspace|directory|project|working-dir)) [^-\s]\S*| -\S+)*`;
const ONLY_OPTIONS = String.raw`( (--(prefix|dir|cwd|filter|workspace|cache|cache-folder|store-dir|network-timeout|omit|include|loglevel)|-[CFw]) [^-\s]\S*| -\S+)*$`;

/** The first pattern that a command starts with decides. A pattern ends at the end of a word. */
const TABLE: [Effect, string[]][] = [
  [
    'nothing',
    [
      String.raw`\S+ (--version|-version|-V|--help)$`,
      '(node|npm|pnpm|yarn|php|ruby|mvn) -v$',
      '(go|dotnet) (version|env|--info)',
      '(pip3?|uv pip) (list|freeze|show)',
      'npm (ls|list)',
    ],
  ],
  [
    'publish',
    [
      `${NODE}${OPTIONS}( npm)? (publish|unpublish|version|dist-tag|login|adduser)`,
      `git${OPTIONS} (push|commit|tag [^-]\\S*|tag -[asfm]\\S*)`,
      'mvnw? (.* )?(deploy|\\S*:(deploy\\S*|publish|push|sonar|report-to\\S*)|release:\\S+|site-deploy|coveralls:\\S+|jib:build)',
      '(docker|podman|buildah) (.* )?(push|--push|login)',
      'dotnet nuget push',
      'cmake (.* )?(--target|-t) (deploy|publish|upload|release)\\S*',
      'curl (.* )?(-X ?(POST|PUT|PATCH|DELETE)|--request|-[a-zA-Z]*[TFd]|--data\\S*|--form|--json|--upload-file)',
      'wget (.* )?--(post|method)\\S*',
      'rsync (.* )?\\S+:\\S*',
      '(gh|glab|hub|aws|gcloud|gsutil|az|kubectl|scp|sftp|ssh|vercel|netlify|wrangler|firebase|flyctl|fly|heroku|surge|ansible-playbook)',
      '(codecov\\S*|\\S*coveralls|sonar-scanner|chromatic|semantic-release|release-it|np|gh-pages|ghp-import|pkg-pr-new|goreleaser|twine upload)',
      '(terraform|tofu|pulumi|helm) (.* )?(apply|destroy|up|upgrade|install)',
    ],
  ],
  [
    'toolchain',
    [
      'rustup (target add|(default|override set) (nightly|beta)\\S*)',
      'cargo (\\+(?!stable)\\S+|miri|(.* )?(-Z\\S*|--target[= ](?!x86_64-unknown-linux-gnu)\\S+))',
    ],
  ],
  // An install into the project's own folder.
  ['build', [String.raw`cmake --install (.* )?--prefix[= ](\$PWD/)?(?!\S*\.\.)[\w.][\w./-]*`]],
  [
    'machine',
    [
      '(sudo|su|doas|apt|apt-get|add-apt-repository|dpkg|apk|yum|dnf|pacman|zypper|brew|snap|choco|conda|mamba|micromamba|systemctl|service)',
      '(rustup (?!show)\\S+|nvm|pyenv|rbenv|asdf|sdk|mise install|corepack (enable|prepare|install|use)|pipx install|pecl|docker-php-\\S+)',
      `${NODE} (.* )?(-g|--global|--location=global)`,
      `${NODE} (global|link|config set|set)`,
      '(cargo|go|gem) (\\+\\S+ )?(install|binstall)',
      '(gem update|composer (global|self-update)|uv (tool|python) install|poetry (self|config)|git config --(global|system))',
      'dotnet (workload|tool (install|update) (.* )?(-g|--global))',
      '(pip3?|uv pip) install (.* )?(--user|--system|--break-system-packages)',
      // These install the package manager itself, which then makes an environment of its own.
      'pip3? install( -\\S+)*( pip| setuptools| wheel)*( (poetry|uv|pipenv|pdm|hatch)([=<>~]\\S*)?)+( -\\S+)*$',
      '(playwright|cypress|puppeteer|pre-commit) (install\\S*|browsers)',
      '(mvnw? (.* )?install|cmake (.* )?(--install|(--target|-t) install)|(ninja|meson) (.* )?install|setup.py (install|develop))',
    ],
  ],
  ['container', ['(docker|docker-compose|podman|buildah|kind|minikube|cross)']],
  [
    'install',
    [
      `${NODE}${OPTIONS} (ci|install|i|clean-install)${ONLY_OPTIONS}`,
      `yarn${ONLY_OPTIONS}`,
      `(uv|poetry|pdm|pipenv)${OPTIONS} (sync|install)`,
      '(uv (venv|pip (install|sync))|venv|virtualenv)',
      `(composer${OPTIONS} (install|update)|bundle (install|config)|bundle$|dotnet (tool )?restore)`,
      '(go mod download|cargo fetch|mix deps.get|(dart|flutter) pub get|lerna bootstrap|mvnw? (.* )?dependency:(go-offline|resolve))',
    ],
  ],
  // A package that the job has built does not exist yet when the set-up runs.
  ['upgrade', ['pip3? install (.* )?\\S*(dist/|\\.whl)\\S*']],
  ['pip', ['pip3? install']],
  [
    'upgrade',
    [
      `${NODE}${OPTIONS} (install|i|add|remove|uninstall|update|up|upgrade)`,
      '(composer (require|remove|config)|cargo (update|add)|go get|bundle (update|add)|(uv|poetry) (add|update)|(uv )?pip3? uninstall)',
    ],
  ],
  // Their verdict changes with the outside world, and not with the commit.
  ['unknown', [`(${NODE}|cargo|composer|bundle) (audit|outdated)`, 'cargo (fuzz|bench)']],
  [
    'assert',
    [
      'git (diff|diff-index|diff-files) (.* )?(--exit-code|--quiet)',
      '(\\[|test|diff|cmp|false|exit [1-9]\\d*|coverage report)',
    ],
  ],
  [
    'lint',
    [
      '(prettier|black|isort|rustfmt|clang-format|oxfmt|ruff format|cargo fmt|deno fmt|dotnet format|mix format|terraform fmt) (.* )?(--?check\\S*|-c|-l|--list-different|--diff|--dry-run|--verify-no-changes|--check-formatted)',
      '(php-cs-fixer|rector|pint) (.* )?(check|--dry-run|--test)',
      `(${NODE} dedupe|uv lock) (.* )?--check`,
      'go mod tidy -diff',
      'gofmt (.* )?-[ld]',
    ],
  ],
  [
    'rewrite',
    [
      '(prettier|black|isort|rustfmt|clang-format|oxfmt|gofmt|goimports|ruff format|biome format (.* )?--write|(cargo|deno|go) fmt|dotnet format|go mod tidy|php-cs-fixer|pint)',
    ],
  ],
  [
    'build',
    [
      'mvnw? (.* )?(-DskipTests|-Dmaven.test.skip)(=true)?',
      'cargo test (.* )?--no-run',
      '(vue-)?tsc (?!.*--noEmit)(.* )?(-b|--build)',
    ],
  ],
  [
    'test',
    [
      '(jest|vitest|mocha|_mocha|ava|tap|tape|uvu|jasmine|karma|borp|cypress run|(node|tsx) (.* )?--test|bun test)',
      '(pytest|py.test|unittest|nose2|trial|(manage.py|django-admin) test)',
      '(rspec|cucumber|phpunit|simple-phpunit|pest|paratest|behat|artisan test|ctest|bats|prove|gotestsum|ginkgo|busted)',
      '(cargo (test|nextest|llvm-cov|tarpaulin|hack (.* )?test)|mvnw? (.* )?(test|verify|package|integration-test))',
      '(cmake (.* )?(--target|-t) (test|check)|cmake --workflow|ninja (.* )?(test|check))',
    ],
  ],
  [
    'lint',
    [
      '((vue-)?tsc|tsgo|tsd|biome|xo|standard|knip|attw|svelte-check|flow|cspell|syncpack|sherif|depcheck|size-limit|dprint check)',
      '(ruff|flake8|mypy|(based)?pyright|pyflakes|pycodestyle|pydocstyle|bandit|codespell|pre-commit run|prek run|twine check)',
      '(cargo (clippy|check|deny|hack|machete)|cargo-deny|go vet|go mod verify|staticcheck|typos|shellcheck|cppcheck|clang-tidy)',
      '(rubocop|standardrb|brakeman|phpstan|psalm|phpcs|php -l|composer validate|mvnw? (.* )?(\\S+:check|validate))',
    ],
  ],
  [
    'build',
    [
      '(cmake|ninja|meson (setup|compile)|autoreconf|autoconf|configure|autogen.sh|gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+|javac|protoc)',
      '(webpack|rollup|rolldown|esbuild|tsup|tsdown|unbuild|babel|swc|build$|build -\\S+|sphinx-build|compileall|maturin develop)',
      '(cargo doc|mvnw? (.* )?(compile|test-compile))',
    ],
  ],
  [
    'prepare',
    [
      '(mkdir|cp|mv|ln|touch|chmod|rm|rimraf|del|cpy|cpx|copyfiles|install|tee|git update-index (-q )?--refresh)',
    ],
  ],
  [
    'nothing',
    [
      '(:|true|echo|printf|exit|return|set|export|unset|local|readonly|declare|shift|trap|cd|pushd|popd|sleep|wait|umask|ulimit)',
      '(pwd|ls|cat|head|tail|date|env|printenv|which|command|type|uname|nproc|df|du|free|id|whoami|tree|dirname|basename|realpath|readlink)',
      '(grep|egrep|sort|uniq|wc|cut|tr|awk|jq|read|find(?!.* -(exec|execdir|delete))|sed(?!.* -i))',
      'git (status|log|diff|show|rev-parse|ls-files|describe|grep)',
      '(go list|rustup (show|toolchain list|default$)|coverage (xml|html|json|lcov|combine|erase))',
    ],
  ],
];

const PATTERNS = TABLE.map(([effect, patterns]) => ({
  effect,
  pattern: new RegExp(`^(?:${patterns.join('|')})(?= |$)`),
}));

const ECOSYSTEMS: [EcosystemName, RegExp][] = [
  ['node', /^(npm|pnpm|yarn|bun|node|turbo|nx|lerna|tsc|eslint|jest|vitest)$/],
  [
    'python',
    /^(python[\d.]*|pip3?|uv|poetry|pdm|pipenv|venv|virtualenv|pytest|unittest|coverage|tox|nox|mypy|pyright|ruff|black|isort|flake8|pylint|pre-commit|manage\.py)$/,
  ],
  ['ruby', /^(bundle|rake|rails|rspec|rubocop|ruby)$/],
  ['php', /^(composer|php|phpunit|pest|phpstan|psalm|phpcs|artisan)$/],
];

/** What a well-known program does with these arguments. `words` starts with the program's bare name. */
export function effectOfProgram(words: string[]): Effect | undefined {
  const text = words
    .slice(0, 60)
    .map((word) => word.replace(/\s/g, '_'))
    .join(' ');
  return PATTERNS.find(({ pattern }) => pattern.test(text))?.effect;
}

/** The language whose install a program performs or relies on. */
export function ecosystemOf(program: string): EcosystemName | undefined {
  return ECOSYSTEMS.find(([, pattern]) => pattern.test(program))?.[0];
}
