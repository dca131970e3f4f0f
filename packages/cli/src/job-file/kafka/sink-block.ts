import type { SinkBlock } from "../blocks.js";
import { valueRules } from "../jdbc-blocks.js";
import { KAFKA_SINK } from "../options/kafka.js";
import { type ParseContext, readOptions, required } from "../read-options.js";
import type { Entry } from "../tree.js";
import { kafkaConnection } from "./connection.js";

export function readKafkaSink({ value, at }: Entry, context: ParseContext): SinkBlock {
  const options = readOptions(value, KAFKA_SINK, context);
  const { input, key, partition, compression, format = "json", mode = "append" } = options;
  const refuse = (cause: string, hint: string) => context.source.error(at, cause, hint, "NOT_SUPPORTED");
  const into = required(options.topic, "topic", at, context);
  if (key?.length && format !== "json")
    throw refuse("a change's key is its primary key, so partition_key_fields is only for json", "Leave it out.");
  const parameters = { key: key?.join() || undefined, partition, compression };
  const config = {
    ...kafkaConnection(options, parameters, at, context),
    into,
    mode,
    ...valueRules(options, at, context),
  };
  return { kind: "target", at, input, config };
}
