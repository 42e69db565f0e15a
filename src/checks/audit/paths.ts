const TEST_FOLDER = /(^|\/)(specs?|__tests__|e2e|testing|([^/]*[._-]|unit|integration|android)?tests?)\//i;
const TEST_NAME =
  /([._-](test|spec|unittest)s?|(^|\/)(tests?|conftest|test[_-][^/]*))\.\w+$|(\wTests?|[a-z]IT)\.(java|kt|scala|groovy|cs|fs|php|swift|c|cc|cpp)$|\.(bats|feature|t|cy\.[jt]s)$/;
const SET_UP_NAME = /(^|\/)(conftest|test[_-]?(setup|helpers?|utils?|runner|all)|(run|all)[_-]tests?)\.\w+$/;
const SNAPSHOT =
  /(^|\/)_*(snap(shot)?s?|goldens?)_*\/|-snapshots\/|\.(snap|snapshot|ambr|golden|expected|approved|verified)(\.\w+)?$/i;
const FIXTURE = /(^|\/)_*(fixtures?|testdata|mocks?|fakes?|stubs?|snapshots?)_*\//i;
const DOC_OR_EXAMPLE =
  /(^|\/)(docs?|examples?|samples?|templates?|demos?|bench(marks?)?)\/|\.(mdx?|rst|adoc|example|sample|template|snap|diff|patch)$/i;
const GENERATED =
  /(^|\/)(dist|vendor|third_party|node_modules|generated)\/|\.min\.js$|_pb2(_grpc)?\.py$|\.pb\.go$/;

export const isTestPath = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path);

/** Named as a file of tests, and not as what sets them up or runs them. */
export const isTestFile = (path: string): boolean => TEST_NAME.test(path) && !SET_UP_NAME.test(path);

export const isSnapshot = (path: string): boolean => SNAPSHOT.test(path);

export const isFixture = (path: string): boolean => FIXTURE.test(path);

export const isGenerated = (path: string): boolean => GENERATED.test(path);

export const isDocOrExample = (path: string): boolean => DOC_OR_EXAMPLE.test(path);

/** Tests, fixtures and documents, where bad things are often written on purpose. */
export const isTestOrExample = (path: string): boolean =>
  isTestPath(path) || isFixture(path) || isDocOrExample(path);
