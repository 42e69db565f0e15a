import { BUNDLE_INSTALL } from '../../config/detect/ruby.js';

type Inputs = Record<string, string | undefined>;

/** Actions that prepare the runner or keep its files. They are no checks, so they are not worth listing. */
const HOUSEKEEPING =
  /(^|[/_-])(checkout|cache|setup|install|toolchain|artifact|harden-runner|paths-filter|changed-files|alls-green|wrapper-validation)([/_-]|$)/;
const PUBLISHES =
  /publish|release|deploy|upload|push|commit|pages|codecov|coveralls|login|pull-request|comment/;
/** After one of these, a job's commands need a toolchain or a system that this machine is not likely to have. */
const SPECIAL_TOOLCHAIN =
  /graalvm|emsdk|android|qemu|vmactions\/|cross-platform-actions|msys2|setup-cross|cuda/;
export const FILTERS_PATHS = /paths-filter|changed-files/;

/** The command that each well-known action runs. */
const COMMANDS: Record<string, (inputs: Inputs) => string | undefined> = {
  'golangci/golangci-lint-action': ({ args = '' }) => `golangci-lint run ${args}`,
  'dominikh/staticcheck-action': () => 'staticcheck ./...',
  'astral-sh/ruff-action': ruff,
  'chartboost/ruff-action': ruff,
  'psf/black': ({ options = '--check --diff', src = '.' }) => `black ${options} ${src}`,
  'jakebailey/pyright-action': () => 'pyright',
  'pre-commit/action': ({ extra_args = '--all-files' }) => `pre-commit run ${extra_args}`,
  'crate-ci/typos': ({ files = '' }) => `typos ${files}`,
  'codespell-project/actions-codespell': () => 'codespell',
  'embarkstudios/cargo-deny-action': ({ command = 'check' }) => `cargo-deny ${command}`,
  'actions-rs/cargo': ({ command, args = '' }) => `cargo ${command} ${args}`,
  'actions-rs/clippy-check': ({ args = '' }) => `cargo clippy ${args}`,
  'actions-rust-lang/rustfmt': () => 'cargo fmt --all --check',
  'gradle/gradle-build-action': (inputs) => inputs.arguments && `./gradlew ${inputs.arguments}`,
  'ruby/setup-ruby': (inputs) => (inputs['bundler-cache'] === 'true' ? BUNDLE_INSTALL : undefined),
  'ramsey/composer-install': (inputs) =>
    `composer install --no-interaction ${inputs['composer-options'] ?? ''}`,
  'php-actions/composer': () => 'composer install --no-interaction',
  'pnpm/action-setup': (inputs) => (inputs.run_install === 'true' ? 'pnpm install' : undefined),
  'nick-fields/retry': ({ command }) => command,
  'nick-invision/retry': ({ command }) => command,
  'coactions/setup-xvfb': ({ run }) => run && `xvfb-run -a ${run}`,
};

/** `owner/name@version` as a command, as a reason to leave it out, or as nothing to speak of. */
export function readAction(
  uses: string,
  inputs: Inputs,
): { script: string } | { refusal: string } | undefined {
  const name = nameOf(uses);
  const script = Object.hasOwn(COMMANDS, name) ? COMMANDS[name]?.(inputs)?.trim() : undefined;
  if (script) return { script };
  if (HOUSEKEEPING.test(name) || Object.hasOwn(COMMANDS, name)) return undefined;
  return {
    refusal: PUBLISHES.test(name)
      ? 'it uploads, publishes or deploys'
      : 'it is an action with no known command',
  };
}

/** Why no step of a job that uses this action can run here. */
export function jobRefusalBy(uses: string, inputs: Inputs): string | undefined {
  const name = nameOf(uses);
  const isNightly = /toolchain/.test(name) && /nightly|beta/.test(`${uses} ${inputs.toolchain}`);
  if (isNightly || SPECIAL_TOOLCHAIN.test(name)) return `it needs the toolchain from ${uses}`;
  if (name.startsWith('github/codeql-action/init')) return 'it builds only for a code scanner';
  if (name.startsWith('autofix-ci/')) return 'it commits fixes';
  const isOtherRepository = name === 'actions/checkout' && /^[\w.-]+\/[\w.-]+$/.test(inputs.repository ?? '');
  return isOtherRepository ? 'it checks out another repository' : undefined;
}

function nameOf(uses: string): string {
  return uses.replace(/@.*/s, '').toLowerCase();
}

function ruff({ args = 'check', src = '' }: Inputs): string {
  return `ruff ${args} ${src}`;
}
