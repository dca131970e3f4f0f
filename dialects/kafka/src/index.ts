import type { Dialect } from "@tableferry/sdk";
import { formatFlatPath, parseFlatPath } from "@tableferry/sdk/internal";
import { parseKafkaUrl, requiredFormat } from "./url.js";

/** Kafka's topics, as changelogs to read and as a sink. */
const kafka: Dialect = {
  name: "kafka",
  schemes: ["kafka"],
  module: import.meta.url,
  parseTablePath: parseFlatPath,
  formatTablePath: formatFlatPath,
  isChangelog(endpoint) {
    // Whatever reads a topic asks this first. The warnings come when it connects.
    requiredFormat(parseKafkaUrl(endpoint, "source", () => {}));
    return true;
  },
  isEndless: true,
  // Debezium names a topic `server.schema.table`.
  shortName: ({ name }) => /^.+\..+\.([^.]+)$/.exec(name)?.[1] ?? name,
  openSource: async (endpoint, options) => (await import("./source/open-source.js")).openSource(endpoint, options),
  openSink: async (endpoint, options) => (await import("./sink/open-sink.js")).openSink(endpoint, options),
};

export default kafka;
