import type { Dialect, PathPart, TablePath } from "@tableferry/sdk";

/**
 * The dialect of FakeSource. Its endpoint has the properties `tables`, which is a list of `FakeTable` as JSON, and
 * `changelog` if their rows are changes.
 */
const fake: Dialect = {
  name: "FakeSource",
  schemes: ["fake"],
  module: import.meta.url,
  inProcess: true,
  parseTablePath,
  formatTablePath: ({ database, schema, name }) => [database, schema, name].filter(Boolean).join("."),
  isChangelog: ({ properties }) => properties?.changelog !== undefined,
  openSource: async (endpoint, options) => (await import("./open-source.js")).openSource(endpoint, options),
};

/** No name has a dot in it, so there are no quotes. */
function parseTablePath(path: string): TablePath {
  const parts = path.split(".").map((text): PathPart => ({ text, quoted: false }));
  const name = parts.pop() as PathPart;
  return { database: parts[0], schema: parts[1], name };
}

export default fake;
