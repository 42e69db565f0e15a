import { shellQuote } from '../../base/text.js';
import type { Ecosystem } from './ecosystem.js';
import { namesIn } from './project-file.js';

export function dotnetProject(folder: string): Ecosystem | undefined {
  const files = namesIn(folder).filter((name) => /\.(slnx?|(cs|fs|vb)proj)$/.test(name));
  const solutions = files.filter((name) => /\.slnx?$/.test(name));
  const [chosen] = (solutions.length > 0 ? solutions : files).sort((a, b) => a.length - b.length);
  if (chosen === undefined) return undefined;
  // `dotnet` refuses to choose among several.
  const target = files.length > 1 ? ` ${shellQuote(chosen)}` : '';
  return {
    name: 'dotnet',
    gates: [
      { name: 'dotnet build', run: `dotnet build${target}`, slot: 'build' },
      { name: 'dotnet test', run: `dotnet test${target} --no-build`, slot: 'test' },
    ],
  };
}
