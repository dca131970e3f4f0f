import type { ConnectionOptions } from "node:tls";
import { CHANGELOG_FORMATS, parseSchemaOption, type ValueOptions } from "@tableferry/changelog/internal";
import {
  type Endpoint,
  parameterChoice,
  parameterFile,
  parseServerUrl,
  type ServerUrl,
  TableferryError,
} from "@tableferry/sdk";

const FORMATS = [...CHANGELOG_FORMATS, "jsonl"] as const;
export type Format = (typeof FORMATS)[number];
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;
const DEFAULT_PORT = 9092;
const FOR_BOTH = ["format", "ssl", "sslrootcert", "sslcert", "sslkey", "sasl", "client_id"];
const PARAMETERS = {
  source: [
    ...FOR_BOTH,
    "start",
    "truncations",
    "on_bad_message",
    "schema",
    "only_schema",
    "table",
    "decimal_encoding",
    "time_unit",
  ],
  target: [...FOR_BOTH, "compression", "partitions", "partition", "key", "ledger_topic"],
};

export interface Address {
  host: string;
  port: number;
}

/** Where a table that has no stored offsets starts. `offsets` are by `TOPIC-PARTITION`. */
export type Start =
  | { at: "earliest" | "latest" }
  | { at: "time"; time: number }
  | { at: "group"; group: string }
  | { at: "offsets"; offsets: Map<string, number> };

export interface KafkaUrl {
  label: string;
  brokers: Address[];
  /** The one topic that the path names. A path that ends in a dot is a `prefix` instead. */
  topic?: string;
  prefix: string;
  clientId: string;
  tls?: ConnectionOptions;
  sasl?: { mechanism: (typeof MECHANISMS)[number]; username: string; password: string };
  parameters: ServerUrl["parameters"];
}

export const isTopicName = (name: string) => /^[\w.-]{1,249}$/.test(name) && !/^\.\.?$/.test(name);

/** Reads `kafka://user:password@host:port,host:port/topic?options`. */
export function parseKafkaUrl(
  endpoint: Endpoint,
  role: keyof typeof PARAMETERS,
  warn: (message: string) => void,
): KafkaUrl {
  const [, head = endpoint.url, hosts = "", tail = ""] =
    /^(\w+:\/\/(?:[^?]*@)?)([^/?]*)(.*)$/s.exec(endpoint.url) ?? [];
  const known = { used: PARAMETERS[role], ignored: [] };
  const each = hosts.split(",").map((host) => parseServerUrl({ ...endpoint, url: head + host + tail }, known, warn));
  const brokers = each.map(({ host, port = DEFAULT_PORT }) => {
    if (host) return { host, port };
    throw invalid("a kafka: URL must name a broker", "Write it as kafka://host:9092,host:9092/topic.");
  });
  const url = each[0] as ServerUrl;
  const { database: path = "", user, parameters } = url;
  if (path !== "" && !isTopicName(path)) {
    const hint = "A topic's name has letters, digits, dots, - and _. Give a pattern as a table, after the URLs.";
    throw invalid(`${path} can't be a topic`, hint);
  }
  const isPrefix = path === "" || path.endsWith(".");
  return {
    label: `kafka://${user ? `${user}@` : ""}${brokers.map(addressText).sort().join(",")}${path && `/${path}`}`,
    brokers,
    topic: isPrefix ? undefined : path,
    prefix: isPrefix ? path : "",
    clientId: parameters.client_id ?? "tableferry",
    tls: tlsOf(url),
    sasl: saslOf(url),
    parameters,
  };
}

export const addressText = ({ host, port }: Address) => `${host.includes(":") ? `[${host}]` : host}:${port}`;

function tlsOf({ parameters }: ServerUrl): ConnectionOptions | undefined {
  const [ca, cert, key] = ["sslrootcert", "sslcert", "sslkey"].map((name) => parameterFile(name, parameters[name]));
  const ssl = parameterChoice("ssl", parameters.ssl === "" ? "true" : parameters.ssl, ["true", "false"]);
  const hasFiles = Boolean(ca ?? cert ?? key);
  if (ssl === "false" && hasFiles) throw invalid("the URL has certificates, and ssl=false", "Leave one out.");
  return ssl === "true" || hasFiles ? { ca, cert, key } : undefined;
}

function saslOf({ user, password, parameters }: ServerUrl): KafkaUrl["sasl"] {
  const mechanism = parameterChoice("sasl", parameters.sasl, MECHANISMS);
  if (mechanism && user && password) return { mechanism, username: user, password };
  if (mechanism) throw invalid("SASL needs a user and a password", "Write kafka://user:password@host:9092.");
  // Guessing PLAIN could send the password in the clear.
  if (user)
    throw invalid("the kafka: URL has a user, and no mechanism", "Add ?sasl=scram-sha-512, scram-sha-256 or plain.");
  return undefined;
}

/** Undefined if the URL has none, which is enough to list topics and to read the ledger. */
export const formatOf = ({ parameters }: KafkaUrl) => parameterChoice("format", parameters.format, FORMATS);

export function requiredFormat(url: KafkaUrl): Format {
  const format = formatOf(url);
  if (format) return format;
  const hint = "Add ?format=debezium-json, canal-json, maxwell-json, ogg-json or jsonl to the URL.";
  throw invalid(`${url.label} doesn't tell its format`, hint);
}

export interface SourceSettings {
  values: ValueOptions;
  /** The table has exactly the columns of the `schema` option. */
  onlySchema: boolean;
  start: Start;
  /** What to do with another program's truncation in a topic of several partitions. */
  truncations?: "apply" | "skip";
  /** A message that can't be decoded is left out, with a warning. */
  skipsBadMessages: boolean;
}

/** The parameters that mean something only in some formats. */
const FORMATS_OF: Record<string, readonly Format[]> = {
  table: CHANGELOG_FORMATS,
  decimal_encoding: ["debezium-json"],
  time_unit: ["debezium-json"],
  truncations: ["debezium-json", "canal-json", "ogg-json"],
};

export function sourceSettings(url: KafkaUrl): SourceSettings {
  const { parameters } = url;
  const format = formatOf(url);
  for (const [name, formats] of Object.entries(FORMATS_OF)) {
    if (format && parameters[name] !== undefined && !formats.includes(format))
      throw invalid(`the URL parameter ${name} is for ${formats.join(", ")}, and not for ${format}`, "Leave it out.");
  }
  const schema = parameters.schema === undefined ? undefined : parseSchemaOption(parameters.schema);
  const onlySchema = parameterChoice("only_schema", parameters.only_schema, ["true", "false"]) === "true";
  if (!schema && (onlySchema || parameters.schema !== undefined))
    throw invalid("the URL parameter schema must be a JSON object", 'Give names and types, such as {"id":"bigint"}.');
  return {
    values: {
      schema,
      table: parameters.table,
      decimalEncoding: parameterChoice("decimal_encoding", parameters.decimal_encoding, ["base64", "string"]),
      timeUnit: parameterChoice("time_unit", parameters.time_unit, ["ms", "us", "ns"]),
    },
    onlySchema,
    start: startOf(parameters.start ?? "earliest"),
    skipsBadMessages: parameterChoice("on_bad_message", parameters.on_bad_message, ["fail", "skip"]) === "skip",
    truncations: parameterChoice("truncations", parameters.truncations, ["apply", "skip"]),
  };
}

function startOf(text: string): Start {
  if (text === "earliest" || text === "latest") return { at: text };
  if (/^group:./.test(text)) return { at: "group", group: text.slice("group:".length) };
  if (/^[\w.-]+-\d+:\d{1,15}(,[\w.-]+-\d+:\d{1,15})*$/.test(text)) {
    const pairs = text.split(",").map((pair) => pair.split(":") as [string, string]);
    return { at: "offsets", offsets: new Map(pairs.map(([partition, offset]) => [partition, Number(offset)])) };
  }
  const time = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : Number.NaN;
  if (time >= 0) return { at: "time", time };
  const hint = "Use earliest, latest, a time such as 2024-01-31T10:00:00Z, group:NAME, or TOPIC-PARTITION:OFFSET.";
  throw invalid(`the URL parameter start can't be "${text}"`, hint);
}

export interface SinkSettings {
  compression: "none" | "gzip" | "snappy" | "lz4";
  /** For a topic that has to be created. */
  partitions?: number;
  /** The one partition that gets every message. */
  partition?: number;
  /** For `jsonl`: the columns of a message's key, in place of the primary key. */
  key?: string[];
  ledgerTopic: string;
}

export function sinkSettings(url: KafkaUrl): SinkSettings {
  const { parameters } = url;
  const whole = (name: string, least: number) => {
    const value = parameters[name];
    if (value === undefined) return undefined;
    if (/^\d{1,6}$/.test(value) && Number(value) >= least) return Number(value);
    throw invalid(`the URL parameter ${name} can't be "${value}"`, `Give a whole number from ${least}.`);
  };
  if (parameters.key !== undefined && formatOf(url) !== "jsonl")
    throw invalid("a change's key is its primary key, so the parameter key is only for jsonl", "Leave it out.");
  return {
    compression: parameterChoice("compression", parameters.compression, ["none", "gzip", "snappy", "lz4"]) ?? "lz4",
    partitions: whole("partitions", 1),
    partition: whole("partition", 0),
    key: parameters.key?.split(","),
    ledgerTopic: parameters.ledger_topic ?? "_tableferry_ledger",
  };
}

const invalid = (message: string, hint: string) => new TableferryError("INVALID_URL", message, { hint });
