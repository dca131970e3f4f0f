import type { Endpoint, Sink, SinkOptions, TransactionOptions } from "@tableferry/sdk";
import { Cluster } from "../client/cluster.js";
import { parseKafkaUrl, sinkSettings } from "../url.js";
import { kafkaDdl } from "./ddl.js";
import { KafkaLedger } from "./ledger.js";
import { LedgerTopic } from "./ledger-topic.js";
import type { Target } from "./target.js";
import { KafkaTransaction } from "./transaction.js";

export async function openSink(endpoint: Endpoint, options: SinkOptions): Promise<Sink> {
  const url = parseKafkaUrl(endpoint, "target", options.warn);
  const settings = sinkSettings(url);
  const cluster = await Cluster.open(url, endpoint, options);
  const ledger = new KafkaLedger(new LedgerTopic(cluster, settings.ledgerTopic), url.topic ?? url.prefix);
  const target: Target = { url, settings, cluster, ledger, warn: options.warn };
  const begin = (given: TransactionOptions) => KafkaTransaction.begin(target, given);
  return {
    ddl: kafkaDdl(target),
    ledger,
    begin,
    // A later message for a key takes the place of the earlier one.
    upsert: { begin },
    changes: { isLog: true, ddlCommits: false, begin },
    close: cluster.close,
  };
}
