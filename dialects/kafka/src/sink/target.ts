import type { Cluster } from "../client/cluster.js";
import type { KafkaUrl, SinkSettings } from "../url.js";
import type { KafkaLedger } from "./ledger.js";

/** What the parts of one sink share. */
export interface Target {
  url: KafkaUrl;
  settings: SinkSettings;
  cluster: Cluster;
  ledger: KafkaLedger;
  warn(message: string): void;
}

/** A table that is being loaded to replace another. It writes to that table's topic. */
export const isStaging = (table: string) => table.startsWith("_tableferry_new_");

const REJECTS = "_tableferry_rejects_";

/** A table's rejects get a topic that no pattern for tables matches. */
export function topicNameOf(url: KafkaUrl, table: string): string {
  if (table.startsWith(REJECTS)) return REJECTS + topicNameOf(url, table.slice(REJECTS.length));
  return url.topic ?? url.prefix + table;
}
