import { isChangelogFormat } from "@tableferry/changelog/internal";
import type { Dialect } from "@tableferry/sdk";
import { formatTablePath, parseTablePath } from "./table-path.js";
import { isPlainCsv, parseFileUrl } from "./url.js";

/** Files as a source and a sink. */
const files: Dialect = {
  name: "file",
  schemes: ["file"],
  module: import.meta.url,
  inProcess: true,
  writesCheaply: (endpoint) => isPlainCsv(parseFileUrl(endpoint)),
  parseTablePath,
  formatTablePath,
  isChangelog: (endpoint) => isChangelogFormat(parseFileUrl(endpoint).options.format),
  openSource: async (endpoint, options) => (await import("./source/open-source.js")).openSource(endpoint, options),
  openSink: async (endpoint, options) => (await import("./sink/open-sink.js")).openSink(endpoint, options),
};

export default files;
