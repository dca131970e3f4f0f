import { SCHEMA } from "./schema.js";
import { BAD_VALUES, NO_MASK_KEY, NO_SUBSET, SHAPE } from "./shape.js";
import { INPUT, type OptionTable, OUTPUT, words } from "./table.js";

const FORMATS = ["json", "debezium_json", "canal_json", "maxwell_json", "ogg_json"] as const;
const PROTOCOLS = ["plaintext", "ssl", "sasl_plaintext", "sasl_ssl"] as const;
const MECHANISMS = ["plain", "scram_sha_256", "scram_sha_512"] as const;
const ONLY_JSON = "Use json, debezium_json, canal_json, maxwell_json or ogg_json.";
const AS_PEM = "Convert the store to PEM files, and name them with sslrootcert, sslcert and sslkey.";

export const KAFKA = {
  servers: ["list", "bootstrap.servers"],
  topic: ["text", "topic"],
  format: [FORMATS, "format"],
  clientId: ["text", "kafka.config.client.id"],
  protocol: [PROTOCOLS, "kafka.config.security.protocol"],
  mechanism: [MECHANISMS, "kafka.config.sasl.mechanism"],
  login: ["text", "kafka.config.sasl.jaas.config"],
  sslrootcert: ["text", "sslrootcert"],
  sslcert: ["text", "sslcert"],
  sslkey: ["text", "sslkey"],
} as const;

const TUNING = `parallelism kafka.request.timeout.ms kafka.config.request.timeout.ms kafka.config.reconnect.*
  kafka.config.retry.* kafka.config.metadata.* kafka.config.connections.*`;

const REFUSED = {
  format: { unless: FORMATS, hint: ONLY_JSON },
  field_delimiter: `It is for the format text. ${ONLY_JSON}`,
  "protobuf_*": ONLY_JSON,
  "kafka.config.sasl.mechanism": { unless: MECHANISMS, hint: "Use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512." },
  "kafka.config.sasl.kerberos.*": "Use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.",
  "kafka.config.ssl.endpoint.identification.algorithm": {
    unless: ["https"],
    hint: "A broker's name is always checked.",
  },
  "kafka.config.ssl.*": AS_PEM,
} as const;

export const KAFKA_SOURCE = {
  title: "a Kafka source",
  honoured: {
    ...KAFKA,
    ...OUTPUT,
    ...SHAPE,
    isPattern: ["flag", "pattern"],
    schema: ["block", "schema"],
    excludeColumns: ["list", "exclude-column"],
    group: ["text", "consumer.group"],
    startMode: [["earliest", "latest", "group_offsets", "specific_offsets", "timestamp"], "start_mode"],
    startOffsets: ["map", "start_mode.offsets"],
    startTime: ["whole", "start_mode.timestamp"],
    onBadMessage: [["fail", "skip"], "format_error_handle_way"],
    decimalEncoding: [["base64", "string"], "decimal_encoding"],
    timeUnit: [["ms", "us", "ns"], "time_unit"],
    truncations: [["apply", "skip"], "truncations"],
  },
  ignored: words(`${TUNING} poll.timeout partition-discovery.interval-millis debezium_record_include_schema
    kafka.config.max.poll.* kafka.config.fetch.* kafka.config.max.partition.fetch.bytes kafka.config.session.timeout.ms`),
  refused: {
    ...REFUSED,
    ...NO_MASK_KEY,
    ...NO_SUBSET,
    table_list: "Write one Kafka block for each entry.",
    commit_on_checkpoint: {
      unless: ["false"],
      hint: "Offsets commit in the target with their rows, and not in a group.",
    },
    "kafka.config.enable.auto.commit": { unless: ["false"], hint: "Offsets commit in the target with their rows." },
    "kafka.config.auto.offset.reset": { unless: ["earliest"], hint: "Use start_mode." },
    "kafka.config.isolation.level": { unless: ["read_committed"], hint: "Aborted transactions are never read." },
  },
  inner: { schema: SCHEMA },
} as const satisfies OptionTable;

export const KAFKA_SINK = {
  title: "a Kafka sink",
  honoured: {
    ...KAFKA,
    ...INPUT,
    ...BAD_VALUES,
    key: ["list", "partition_key_fields"],
    partition: ["whole", "partition"],
    compression: [["none", "gzip", "snappy", "lz4"], "kafka.config.compression.type"],
    mode: [["create", "replace", "truncate", "append"], "mode"],
  },
  ignored: words(`${TUNING} kafka.config.acks kafka.config.retries kafka.config.buffer.memory kafka.config.batch.size
    kafka.config.linger.ms kafka.config.max.request.size kafka.config.max.in.flight.* kafka.config.delivery.timeout.ms`),
  refused: {
    ...REFUSED,
    semantics: { unless: ["non", "at_least_once"], hint: "Messages are delivered at least once." },
    transaction_prefix: "Messages are delivered at least once, without transactions.",
    assign_partitions: "Use partition_key_fields or partition.",
  },
} as const satisfies OptionTable;
