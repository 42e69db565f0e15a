import picomatch from 'picomatch';

const MANIFESTS = {
  node: 'package.json package-lock.json npm-shrinkwrap.json pnpm-{lock,workspace}.yaml yarn.lock bun.lock bun.lockb',
  cargo: 'Cargo.{toml,lock}',
  go: 'go.{mod,sum,work,work.sum}',
  python:
    'pyproject.toml setup.{py,cfg} {uv,poetry,pdm}.lock Pipfile Pipfile.lock *requirements*.{txt,in} requirements/*.{txt,in}',
  maven: 'pom.xml',
  gradle: '{build,settings}.gradle{,.kts} gradle.{properties,lockfile} libs.versions.toml',
  cmake: 'CMakeLists.txt CMakePresets.json vcpkg.json conanfile.{txt,py}',
  dotnet: '*.{sln,slnx,csproj,fsproj,vbproj} Directory.{Build,Packages}.props packages.lock.json global.json',
  ruby: 'Gemfile Gemfile.lock *.gemspec',
  php: 'composer.{json,lock}',
  make: '{GNUm,M,m}akefile',
};

const matches = picomatch(
  Object.values(MANIFESTS).flatMap((globs) => globs.split(' ').map((glob) => `**/${glob}`)),
  { dot: true },
);

/** Whether a change to this path, relative to the repository's top, means that setup must run again. */
export function isManifest(path: string): boolean {
  return matches(path);
}
