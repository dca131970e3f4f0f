import { type BadValuePolicy, type Job, TableferryError } from "@tableferry/core";
import { CHOICES, type Flags } from "./flags.js";
import { shapeOptions } from "./shape-flags.js";

export function jobFromFlags(source: string, target: string | undefined, tables: string[], flags: Flags): Job {
  const { exclude, where, query, visibleRowsOnly, splitSize, partitionColumn, cursor, lookback } = flags;
  const { parallelism, rowsPerSecond, name, restart, snapshot, retries, verify, follow, untilCaughtUp } = flags;
  const { mode, expand, schemaChanges, into, names, indexes, foreignKeys, definitions, strict, schemaOnly } = flags;
  const { eventTime, maxOutOfOrderness, idleness, changesOnly } = flags;
  const [sourceProperties, targetProperties] = formatProperties([source, target], flags.format);
  return {
    parallelism,
    rowsPerSecond,
    name,
    restart,
    snapshot,
    retries,
    verify,
    strict,
    schemaOnly,
    follow,
    untilCaughtUp,
    eventTime,
    maxOutOfOrderness,
    idleness,
    source: {
      url: source,
      properties: sourceProperties,
      silenceSeconds: flags.silenceTimeout,
      fallbackPassword: process.env.TABLEFERRY_SOURCE_PASSWORD,
      tables: tables.length > 0 ? tables : undefined,
      excludeColumns: flags.excludeColumn,
      exclude,
      where,
      query,
      visibleRowsOnly,
      splitSize,
      partitionColumn,
      cursor,
      lookback,
      changesOnly,
      ...shapeOptions(flags),
    },
    target:
      target === undefined
        ? undefined
        : {
            url: target,
            properties: targetProperties,
            silenceSeconds: flags.silenceTimeout,
            fallbackPassword: process.env.TABLEFERRY_TARGET_PASSWORD,
            primaryKey: listed(flags.primaryKey),
            includeSchemaChanges: listed(flags.includeSchemaChanges),
            excludeSchemaChanges: listed(flags.excludeSchemaChanges),
            types: flags.type && pairs(flags.type, "--type", "FROM=TO, such as 'tinyint(1)=boolean'"),
            onBadValue: flags.onBadValue && badValuePolicies(flags.onBadValue),
            maxRejects: flags.maxRejects,
            // No rows are copied, so those that the target has are no obstacle.
            mode: mode ?? (changesOnly ? "append" : undefined),
            expand,
            schemaChanges,
            into,
            names,
            indexes,
            foreignKeys,
            definitions,
            triggers: flags.targetTriggers,
          },
  };
}

/** The flags of the copy that `migrate` stands for. A job that has no rows, or doesn't end, can't be verified. */
export function migrationFlags(given: Flags): Flags {
  const canVerify = !given.schemaOnly && !given.changesOnly && (!given.follow || given.untilCaughtUp);
  return { definitions: "full", targetTriggers: "off", strict: true, verify: canVerify || undefined, ...given };
}

export const isUrl = (text = "") => /^[a-z][a-z\d+]+:/i.test(text);

const TELLS_FORMAT = /^[^?]*\.(csv|tsv|jsonl|ndjson|parquet)(\.gz|\.zst)?(\?|$)|[?&]format=/i;
/** These tell the format only of a source. */
const TELLS_SOURCE_FORMAT = /^[^?]*\.(json|xlsx|xlsm|zip|tar|tgz)(\.gz|\.zst)?(\?|$)/i;

/**
 * Applies `--format` to the `file:` and `kafka:` URLs that don't imply a format, or to the only one if there is just one.
 */
function formatProperties(urls: (string | undefined)[], format: string | undefined) {
  if (format === undefined) return [];
  const files = urls.filter((url) => url !== undefined && /^(file|kafka):/i.test(url)) as string[];
  const untold = files.length === 1 ? files : files.filter((url) => !TELLS_FORMAT.test(url));
  const meant = untold.length > 1 && TELLS_SOURCE_FORMAT.test(untold[0] as string) ? untold.slice(1) : untold;
  if (meant.length > 0) return urls.map((url) => (url !== undefined && meant.includes(url) ? { format } : undefined));
  throw new TableferryError("INVALID_JOB", "--format is for a file: or kafka: URL that doesn't tell its format", {
    hint: "Leave it out, or give one end its format in the URL: file:events.jsonl?format=debezium-json.",
  });
}

const listed = (text?: string) =>
  text
    ?.split(",")
    .map((name) => name.trim())
    .filter(Boolean);

/** Parses `KEY=VALUE` texts. The error doesn't quote a text, since it may be a password. */
export function pairs(texts: readonly string[], flag: string, form: string): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => {
      const at = text.indexOf("=");
      if (at > 0) return [text.slice(0, at).trim(), text.slice(at + 1)];
      throw new TableferryError("INVALID_JOB", `${flag} needs an =`, { hint: `Write it as ${form}.` });
    }),
  );
}

export function badValuePolicies(texts: readonly string[]): Record<string, BadValuePolicy> {
  return Object.fromEntries(
    texts.map((text) => {
      const at = text.lastIndexOf("=");
      const policy = CHOICES.onBadValue.find((each) => each === text.slice(at + 1).toLowerCase());
      if (policy) return [at < 0 ? "*" : text.slice(0, at), policy];
      throw new TableferryError("INVALID_JOB", `--on-bad-value can't be ${text}`, {
        hint: "Use fail, null, nearest or skip, or set one for a column: orders.shipped=null.",
      });
    }),
  );
}
