const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testing)\//i;
const TEST_NAME = /([._-](test|spec)s?|(^|\/)(tests?|conftest|test[_-][^/]*))\.\w+$/;
const FIXTURE = /(^|\/)_*(fixtures?|testdata|mocks?|fakes?|stubs?|snapshots?)_*\//i;
const DOC_OR_EXAMPLE =
  /(^|\/)(docs?|examples?|samples?|templates?|demos?|bench(marks?)?)\/|\.(mdx?|rst|adoc|example|sample|template|snap|diff|patch)$/i;
const GENERATED =
  /(^|\/)(dist|vendor|third_party|node_modules|generated)\/|\.min\.js$|_pb2(_grpc)?\.py$|\.pb\.go$/;

export const isTestPath = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path);

export const isFixture = (path: string): boolean => FIXTURE.test(path);

export const isGenerated = (path: string): boolean => GENERATED.test(path);

export const isDocOrExample = (path: string): boolean => DOC_OR_EXAMPLE.test(path);

/** Tests, fixtures and documents, where bad things are often written on purpose. */
export const isTestOrExample = (path: string): boolean =>
  isTestPath(path) || isFixture(path) || isDocOrExample(path);
