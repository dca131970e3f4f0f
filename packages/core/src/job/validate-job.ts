import { availableParallelism } from "node:os";
import { spellOption, TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
// This edition of zod loads in a sixth of the time that the next takes, and every run waits for it.
import * as z from "zod/v3";
import { millisecondsOf } from "./duration.js";
import { invalidJob } from "./errors.js";
import {
  isSink,
  type Job,
  type JobSettings,
  type Pipeline,
  type SnapshotMode,
  skipsBadRows,
  usesCursor,
} from "./job.js";
import { DEFAULT_RETRIES } from "./retry.js";
import { CHANGE_NAMES } from "./schema-change-kinds.js";
import { randomMaskKey, withMaskKey } from "./shape/mask-key.js";
import { MASK_RULES, OPERATION_NAMES } from "./shape/options.js";

/** A job whose options are checked, with its defaults filled in. */
export interface ValidJob extends JobSettings {
  parallelism: number;
  snapshot: SnapshotMode;
  retries: number;
  pipelines: Pipeline[];
}

export const defaultParallelism = () => Math.min(8, availableParallelism());

/** A strict object schema whose error for an unknown option suggests the nearest known one. */
function options<Shape extends z.ZodRawShape>(shape: Shape) {
  const unknown = (key: string) => `has no option ${key}. ${didYouMean(key, Object.keys(shape), "")}`.trim();
  const errorMap: z.ZodErrorMap = (issue, { defaultError }) => ({
    message: issue.code === "unrecognized_keys" ? issue.keys.map(unknown).join(" ") : defaultError,
  });
  return z.strictObject(shape, { errorMap });
}

/** zod would take any instance, such as a `URLSearchParams`, for a record, and find nothing in it. */
function record(key: z.ZodString, value: z.ZodTypeAny) {
  const isPlain = (given: unknown) => {
    const prototype = Object.getPrototypeOf(Object(given));
    return prototype === null || Object.getPrototypeOf(prototype) === null;
  };
  return z.custom(isPlain, "must be a plain object").pipe(z.record(key, value));
}

const text = z.string().min(1).optional();
const texts = z.array(z.string().min(1)).optional();
const flag = z.boolean().optional();
const integer = z.number().int().max(Number.MAX_SAFE_INTEGER);
const seconds = z.number().positive().finite().optional();
const count = integer.positive().optional();
const changeWords = new Set(CHANGE_NAMES.flatMap((name) => [name, ...name.split(".")]));
const changeNames = z.array(z.enum([...changeWords] as [string])).optional();
const duration = (least: number, message: string) =>
  z.custom((value) => (millisecondsOf(value) ?? -1) >= least, `must be a time such as 10s, and ${message}`).optional();
const policy = z.enum(["fail", "null", "nearest", "skip"]);
const isPassword = (value: unknown) => typeof value === "string" || typeof value === "function";

const connection = {
  url: z.string().min(1),
  user: text,
  password: z.custom(isPassword, "must be a string or a function").optional(),
  fallbackPassword: z.string().optional(),
  properties: record(z.string(), z.string()).optional(),
  connectTimeoutSeconds: seconds,
  silenceSeconds: seconds,
  dialect: z
    .custom((value) => typeof value === "string" || Object(value).openSource, "must be a dialect or a package name")
    .optional(),
};
const builderAdvice: z.ZodErrorMap = (_, { data, defaultError }) => ({
  message: Object(data).toSQL
    ? "must be SQL text. Give a knex query builder to fromKnex(knex, { query })"
    : defaultError,
});
const tableOptions = {
  query: z.string({ errorMap: builderAdvice }).min(1).optional(),
  where: text,
  columns: z.array(z.string()).min(1).optional(),
  regex: flag,
  partitionColumn: text,
  partitionCount: count,
  partitionLowerBound: text,
  partitionUpperBound: text,
  splitSize: count,
  cursor: text,
  lookback: text,
  transform: z.custom((value) => typeof value === "function", "must be a function").optional(),
};
const isPattern = (source: string) => {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
};
const pattern = z.string().refine(isPattern, "must be a regular expression").optional();
const match = options({ database: pattern, schema: pattern, table: pattern }).optional();
const byName = record(z.string().min(1), z.string().min(1)).optional();
const nameChange = options({
  exact: byName,
  case: z.enum(["lower", "upper"]).optional(),
  replace: z.array(options({ from: pattern.unwrap(), to: z.string() })).optional(),
  prefix: z.string().optional(),
  suffix: z.string().optional(),
});
const namedExpression = options({ name: z.string().min(1), expression: z.string().min(1) });
const stage = options({
  name: text,
  match: pattern,
  otherwise: flag,
  operations: z.array(z.enum(OPERATION_NAMES)).optional(),
  filter: text,
  select: z
    .array(z.union([z.string().min(1), namedExpression]))
    .min(1)
    .optional(),
  set: z.array(namedExpression).optional(),
  drop: texts,
  rename: byName,
  names: nameChange.optional(),
  appendOnly: flag,
  tableName: nameChange.optional(),
});
const shapeOptions = {
  filter: record(z.string().min(1), z.union([z.string().min(1), z.array(z.string().min(1)).min(1)])).optional(),
  set: byName,
  rename: byName,
  mask: record(z.string().min(1), z.enum(MASK_RULES)).optional(),
  maskAll: flag,
  maskKey: text,
  stages: z.array(stage).optional(),
  allowUnmatched: flag,
};
const entry = options({ path: text, match, ...tableOptions });
const slotName = z.string().regex(/^[a-z\d_]{1,63}$/, "must be lower-case letters, digits and _");
const pathOrEntry = z.preprocess((value) => (typeof value === "string" ? { path: value } : value), entry);
const source = options({
  ...connection,
  ...tableOptions,
  ...shapeOptions,
  tables: z.array(pathOrEntry).min(1).optional(),
  exclude: texts,
  excludeColumns: texts,
  visibleRowsOnly: flag,
  slotName: slotName.optional(),
  serverId: count,
  changesOnly: flag,
  primaryKeys: record(z.string(), z.array(z.string().min(1)).min(1)).optional(),
  subset: z.array(options({ table: z.string().min(1), where: z.string().min(1) })).optional(),
  links: z.array(options({ from: z.string().min(1), to: z.string().min(1) })).optional(),
});
const target = options({
  ...connection,
  mode: z.enum(["create", "replace", "truncate", "append", "upsert"]).optional(),
  upsertIfKeyed: flag,
  createTables: flag,
  into: text,
  routes: z.array(options({ from: z.string().min(1), into: z.string().min(1) })).optional(),
  database: text,
  schema: text,
  names: z.enum(["keep", "lower", "upper"]).optional(),
  primaryKey: texts,
  indexes: flag,
  foreignKeys: flag,
  definitions: z.enum(["basic", "full"]).optional(),
  triggers: z.enum(["fire", "off"]).optional(),
  types: record(z.string(), z.string().min(1)).optional(),
  defaultTypes: record(z.string(), z.string().min(1)).optional(),
  query: text,
  customSql: text,
  onBadValue: z
    .preprocess((value) => (typeof value === "string" ? { "*": value } : value), record(z.string(), policy))
    .optional(),
  maxRejects: integer.nonnegative().optional(),
  expand: z.enum(["disabled", "check", "try_expand", "expand"]).optional(),
  schemaChanges: z.enum(["lenient", "evolve", "try_evolve", "ignore", "exception"]).optional(),
  includeSchemaChanges: changeNames,
  excludeSchemaChanges: changeNames,
});
const withoutSink = (value: unknown) => (isSink(Object(value)) ? undefined : value);
const pipeline = { source, target: z.preprocess(withoutSink, target.optional()) };
const isEventTime = (value: unknown) => typeof value === "function" || (typeof value === "string" && value !== "");
const settings = {
  name: z.string().min(1).max(200).optional(),
  restart: flag,
  follow: flag,
  untilCaughtUp: flag,
  checkpointInterval: count,
  verify: flag,
  strict: flag,
  schemaOnly: flag,
  snapshot: z.enum(["auto", "required", "none"]).optional(),
  retries: integer.nonnegative().optional(),
  parallelism: z.number().int().positive().max(1024).optional(),
  rowsPerSecond: count,
  bytesPerSecond: count,
  eventTime: z.custom(isEventTime, "must be a column, an expression or a function").optional(),
  maxOutOfOrderness: duration(0, "not negative"),
  idleness: duration(Number.MIN_VALUE, "above 0"),
};
const several = options({ ...settings, pipelines: z.array(options(pipeline)).min(1) });
const single = options({ ...settings, ...pipeline });

/** Throws what `plan` and `run` would throw for the job's options alone. It connects to nothing. */
export function validate(job: Job): void {
  validateJob(job);
}

export function validateJob(job: Job): ValidJob {
  const { error } = ("pipelines" in Object(job) ? several : single).safeParse(job);
  if (error) {
    const causes = error.issues.map(({ path, message }) => `${path.join(".") || "the job"}: ${message}`);
    throw new TableferryError("INVALID_JOB", causes.join("; "), { hint: "docs/library.md lists a job's options." });
  }
  if (job.untilCaughtUp && !job.follow) {
    const hint = `Add ${spellOption("follow")}.`;
    throw invalidJob(`${spellOption("untilCaughtUp")} has no effect without ${spellOption("follow")}`, hint);
  }
  const { parallelism = defaultParallelism(), snapshot = "auto", retries = DEFAULT_RETRIES } = job;
  const pipelines = "pipelines" in job ? job.pipelines : [{ source: job.source, target: job.target }];
  const usesEventTime = (job.eventTime ?? job.maxOutOfOrderness ?? job.idleness) !== undefined;
  if (usesEventTime && pipelines.some(({ target }) => target))
    throw invalidJob("event time has no effect on a job with a target", "Use read.");
  for (const each of pipelines) checkPipeline(each, job);
  const fallbackKey = randomMaskKey();
  const keyed = pipelines.map(({ source, target }) => ({ source: withMaskKey(source, fallbackKey), target }));
  return { ...job, parallelism, snapshot, retries, pipelines: keyed.map(withCursorMode) };
}

function checkPipeline({ source, target }: Pipeline, { follow, verify, schemaOnly }: JobSettings): void {
  if (schemaOnly) checkSchemaOnly({ source, target }, { follow, verify });
  if (source.subset?.length && follow)
    throw invalidJob("a subset can't be followed", `Take it again with ${spellOption("mode", "replace")} instead.`);
  if (source.links?.length && !source.subset?.length && !source.mask)
    throw invalidJob(
      `${spellOption("links")} has no effect without ${spellOption("subset")} or ${spellOption("mask")}`,
      "Leave it out.",
    );
  if (source.changesOnly && !follow)
    throw invalidJob(
      `${spellOption("changesOnly")} has no effect without ${spellOption("follow")}`,
      `Add ${spellOption("follow")}.`,
    );
  if (source.changesOnly && verify)
    throw invalidJob("a job that copies no rows can't be verified", `Leave out ${spellOption("verify")}.`);
  if (!target || isSink(target) || target.query === undefined) return;
  const { mode, customSql, expand = "disabled" } = target;
  const others = {
    "following changes": follow,
    [spellOption("verify")]: verify,
    [spellOption("definitions", "full")]: target.definitions === "full",
    "a cursor": usesCursor(source),
    [spellOption("onBadValue", "skip")]: skipsBadRows(target),
    "a save mode": (mode ?? "append") !== "append" || customSql !== undefined,
    "schema expansion": expand !== "disabled",
  };
  const [clash] = Object.entries(others).find(([, asked]) => asked) ?? [];
  if (clash) throw invalidJob(`a sink's query doesn't go with ${clash}`, "Name the table, and leave out the query.");
}

function checkSchemaOnly({ source, target }: Pipeline, { follow, verify }: JobSettings): void {
  const mode = target && !isSink(target) ? target.mode : undefined;
  const others = {
    [spellOption("follow")]: follow,
    [spellOption("verify")]: verify,
    [spellOption("cursor")]: usesCursor(source),
    // These would remove the target's rows, and put none back.
    [spellOption("mode", mode)]: mode === "replace" || mode === "truncate",
  };
  const [clash] = Object.entries(others).find(([, asked]) => asked) ?? [];
  if (clash)
    throw invalidJob(`${spellOption("schemaOnly")} copies no rows, and doesn't go with ${clash}`, "Leave one out.");
}

/** Sets the mode to `upsert` for a pipeline with a cursor, and refuses options that conflict with that. */
function withCursorMode({ source, target }: Pipeline): Pipeline {
  if (!usesCursor(source)) {
    if (source.lookback !== undefined) {
      const hint = `Add ${spellOption("cursor", "COLUMN")}.`;
      throw invalidJob(`${spellOption("lookback")} has no effect without a cursor`, hint);
    }
    return { source, target };
  }
  if (!target || isSink(target))
    throw invalidJob("a cursor needs a database as its target", `Filter with ${spellOption("where")}.`);
  const { mode = "upsert", upsertIfKeyed } = target;
  if (mode === "upsert" || (mode === "append" && upsertIfKeyed))
    return { source, target: { ...target, mode: "upsert" } };
  throw invalidJob(`a cursor upserts, and the mode is ${mode}`, `Leave out ${spellOption("mode")}.`);
}
