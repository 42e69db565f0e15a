import { join } from 'node:path';
import type { GateEntry } from '../schema.js';
import type { Ecosystem } from './ecosystem.js';
import { hasFile, namesIn, projectFile } from './project-file.js';

/** Into the worktree, rather than among the machine's gems. */
export const BUNDLE_INSTALL = 'bundle config set --local path vendor/bundle && bundle install';

export function rubyProject(folder: string): Ecosystem | undefined {
  if (!hasFile(folder, 'Gemfile')) return undefined;
  const gems = namesIn(folder)
    .filter((name) => /^Gemfile(\.lock)?$|\.gemspec$/.test(name))
    .map((name) => projectFile(folder, name))
    .join('\n');
  const gates: GateEntry[] = [];
  if (hasFile(folder, '.rubocop.yml') && /^[^#\n]*\brubocop/m.test(gems))
    gates.push({ name: 'rubocop', run: 'bundle exec rubocop', slot: 'build' });
  const test = testLine(folder, gems);
  if (test) gates.push({ name: 'ruby tests', run: test, slot: 'test' });
  // A Gemfile with no checks serves a documentation site or a release tool.
  return gates.length > 0 ? { name: 'ruby', gates, setup: { run: BUNDLE_INSTALL, share: [] } } : undefined;
}

function testLine(folder: string, gems: string): string | undefined {
  if (hasFile(folder, '.rspec') || (hasFile(folder, 'spec') && /\brspec/.test(gems)))
    return 'bundle exec rspec';
  if (hasFile(folder, 'bin/rails') && namesIn(join(folder, 'test')).length > 0)
    return 'bundle exec rails test';
  const hasTask = /TestTask|\btask\s*\(?\s*(:test\b|["']test["']|test:)/.test(
    projectFile(folder, 'Rakefile') ?? '',
  );
  return hasTask ? 'bundle exec rake test' : undefined;
}
