import { expect, test } from 'vitest';
import { proposalFor } from './proposal.js';

test('stages, includes, extends, anchors, references and defaults make up the jobs', async () => {
  const { gates, setup, services, reasons } = await proposalFor({
    '.gitlab-ci.yml': `
stages: [compile, verify, ship]
include: [{local: /ci/*.yml}, {template: Scan.yml}]
variables: {SUITE: unit, TARGET: ./$SUITE/...}
default: {before_script: [go mod download]}
.vet: &vet [go vet ./...]
unit:
  extends: .tested
  services: ['redis:7']
  script: [*vet, !reference [.tested, script]]
upload: {stage: ship, script: [go build ./final]}
`,
    'ci/shared.yml': `
.tested: {stage: verify, script: [go test $TARGET]}
compile: {stage: compile, script: go build ./...}
`,
  });
  expect(gates.map(({ run, origin }) => [run.replace(/^(\w+=\S+ )+/, ''), origin])).toEqual([
    ['go build ./...', 'ci/shared.yml, job compile'],
    ['go vet ./...', '.gitlab-ci.yml, job unit'],
    ['go test ./unit/...', '.gitlab-ci.yml, job unit'],
  ]);
  expect(setup.run).toBe('go mod download');
  expect(services).toMatchObject([{ name: 'redis', image: 'redis:7' }]);
  expect(reasons).toEqual({
    'include {"template":"Scan.yml"}': 'it is not in this repository',
    upload: 'it publishes or deploys',
  });
});

test('rules, only and when choose the jobs of a merge request', async () => {
  const job = (name, keys) => `${name}: {script: go test ./${name}, ${keys}}`;
  const { lines, reasons } = await proposalFor({
    '.gitlab-ci.yml': [
      job('a', `rules: [{if: '$CI_PIPELINE_SOURCE == "merge_request_event" && ($CI_COMMIT_TAG == null)'}]`),
      job('b', 'rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}, {if: $CI_COMMIT_TAG}]'),
      job('c', `rules: [{if: '$CI_COMMIT_REF_NAME !~ /^v\\d/', when: never}, {when: always}]`),
      job('d', 'when: manual'),
      job('e', 'allow_failure: true'),
      job('f', 'only: [merge_requests], needs: [h]'),
      job('g', 'only: [tags, main]'),
      job('h', 'except: [tags]'),
      job('i', 'environment: review'),
      'j: {script: [!reference [.elsewhere, script]]}',
    ].join('\n'),
  });
  expect(lines).toEqual(['go test ./a', 'go test ./h', 'go test ./f']);
  expect(reasons).toEqual({
    b: 'it does not check merge requests',
    c: 'it does not check merge requests',
    d: 'it is started by hand',
    e: 'CI lets it fail',
    g: 'it does not check merge requests',
    i: 'it publishes or deploys',
    j: expect.stringContaining('another repository'),
  });
});

test('a reference to itself is reported', async () => {
  const { lines, reasons } = await proposalFor({
    '.gitlab-ci.yml': 'a: {extends: a, script: [!reference [a, script]]}',
  });
  expect([lines, reasons]).toEqual([[], { '.gitlab-ci.yml': 'its references are nested too deep' }]);
});
