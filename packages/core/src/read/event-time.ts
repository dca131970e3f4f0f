import { type Column, messageOf, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import { decodeValue } from "@tableferry/sdk/internal";
import type { Context } from "../job/context.js";
import { millisecondsOf } from "../job/duration.js";
import { invalidJob } from "../job/errors.js";
import type { JobSettings } from "../job/job.js";
import { closestByCase, findColumn } from "../job/patterns.js";
import { fromIso, fromMilliseconds, toIso } from "./epoch-time.js";
import type { Piece, Records, Stamp } from "./pieces.js";
import { TimeExpression } from "./time-expression.js";
import { Watermarks } from "./watermarks.js";

const COMMIT_TIME = "@commit";
const DEFAULT_OUT_OF_ORDERNESS = 10_000;
const TIME_KINDS = ["instant", "timestamp", "date", "integer", "decimal", "float", "text"];
const TIME_HINT = "Choose a timestamp, a date, or a number of epoch milliseconds.";
/** True for numbers that as epoch seconds lie between 1973 and 5138, and as milliseconds before March 1973. */
const looksLikeSeconds = (time: bigint) => time >= 10n ** 11n && time < 10n ** 14n;

export interface Origin {
  partition: object;
  /** The column that has the event time, by its present name. */
  timeColumn: string | undefined;
  /** In epoch milliseconds. */
  commitTime?: number;
}

/** Gives records their event times, and keeps the job's watermark. */
export class EventTime {
  readonly watermarks: Watermarks<object>;
  /** The clock for idleness: time spent waiting for the source, so that a slow consumer makes no partition idle. */
  #waited = 0;
  #announced: bigint | undefined;

  /** Returns undefined unless the job uses event time. */
  static async of(job: JobSettings, context: Context): Promise<EventTime | undefined> {
    const { eventTime = COMMIT_TIME, maxOutOfOrderness, idleness } = job;
    if ((job.eventTime ?? maxOutOfOrderness ?? idleness) === undefined) return undefined;
    if (eventTime === COMMIT_TIME && !job.follow) {
      const hint = `Name a column with ${spellOption("eventTime")}, or add ${spellOption("follow")}.`;
      throw invalidJob("the event time is the commit time, which only changes have", hint);
    }
    const isText = typeof eventTime === "string" && eventTime !== COMMIT_TIME;
    return new EventTime(eventTime, isText ? await TimeExpression.load(eventTime) : undefined, job, context);
  }

  private constructor(
    private readonly source: NonNullable<JobSettings["eventTime"]>,
    /** Set if `source` may be an expression. It isn't one in a table that has a column of that name. */
    private readonly expression: TimeExpression | undefined,
    { maxOutOfOrderness, idleness }: JobSettings,
    private readonly context: Context,
  ) {
    const allowance = millisecondsOf(maxOutOfOrderness) ?? DEFAULT_OUT_OF_ORDERNESS;
    this.watermarks = new Watermarks(BigInt(Math.round(allowance * 1000)), millisecondsOf(idleness));
  }

  /** The exact name of the column that has the event time, if a column has it. */
  columnAmong(columns: Column[]): string | undefined {
    if (typeof this.source !== "string" || this.source === COMMIT_TIME) return undefined;
    if (this.expression && closestByCase(columns, ({ name }) => name, this.source).length === 0) {
      const { kind } = this.expression.compile(columns).type;
      if (TIME_KINDS.includes(kind)) return undefined;
      throw invalidJob(`${spellOption("eventTime")} gives ${kind}, which is no event time`, TIME_HINT);
    }
    const { name, type, nativeType } = findColumn({ columns }, this.source);
    if (TIME_KINDS.includes(type.kind)) return name;
    const message = `${name} has the type ${nativeType}, which is no event time`;
    throw new TableferryError("UNSUPPORTED_TYPE", message, { column: name, hint: TIME_HINT });
  }

  start(partition: object): void {
    this.watermarks.start(partition, this.#waited);
  }

  stamp(records: Records, origin: Origin): Records {
    const stamps = this.#times(records, origin)?.map((time): Stamp => {
      const late = this.watermarks.observe(origin.partition, time, this.#waited);
      return { eventTime: toIso(time), late, watermark: this.#newWatermark() };
    });
    return { ...records, stamps };
  }

  finish(partition: object): Piece | undefined {
    this.watermarks.finish(partition);
    return this.#announce();
  }

  /** How many milliseconds of waiting would make a partition idle. */
  get patience(): number {
    return this.watermarks.nextExpiry - this.#waited;
  }

  /** Returns the watermarks that idle partitions have let through, which are the same however late the wait ends. */
  waited(milliseconds: number): Piece[] {
    this.#waited += milliseconds;
    const pieces: (Piece | undefined)[] = [];
    this.watermarks.expire(this.#waited, () => pieces.push(this.#announce()));
    return pieces.filter((piece) => piece !== undefined);
  }

  #announce(): Piece | undefined {
    const watermark = this.#newWatermark();
    return watermark === undefined ? undefined : { watermark };
  }

  #newWatermark(): string | undefined {
    const { current } = this.watermarks;
    if (current === undefined || current === this.#announced) return undefined;
    this.#announced = current;
    return toIso(current);
  }

  #times({ table, content }: Records, { timeColumn, commitTime }: Origin): bigint[] | undefined {
    const { source } = this;
    if (source === COMMIT_TIME) {
      const time = BigInt(Math.round((commitTime as number) * 1000));
      return Array(typeof content === "string" ? 1 : content.rowCount).fill(time);
    }
    if (typeof content === "string") return undefined;
    const values = this.#values(content, table, timeColumn);
    return values.map((value, row) => this.#time(value, table, timeColumn, () => describeRow(content, row)));
  }

  #values(batch: RowBatch, table: string, column: string | undefined): unknown[] {
    const { source, expression } = this;
    if (typeof source === "function") return Array.from(batch.rows(), (row) => callerTime(() => source(row, table)));
    if (column !== undefined || !expression) return valuesOf(batch, column ?? source, table);
    return expression.valuesOf(batch, (row, reason) => {
      const message = `${table}: ${describeRow(batch, row)}the event time ${reason}`;
      throw new TableferryError("BAD_VALUE", message, { table, hint: "Guard the expression with CASE." });
    });
  }

  #time(value: unknown, table: string, column: string | undefined, place: () => string): bigint {
    const text = String(value instanceof Date ? value.getTime() : value);
    const counted = fromMilliseconds(text);
    if (counted !== undefined && looksLikeSeconds(counted) && !(value instanceof Date))
      this.context.warn(`${table}: the event time looks like seconds, and a number is read as epoch milliseconds.`);
    const time = counted ?? fromIso(text);
    if (time !== undefined) return time;
    const what = value === null ? "NULL" : `${JSON.stringify(text.slice(0, 60))}, which is no time`;
    const message = `${table}: ${place()}the event time${column ? ` ${column}` : ""} is ${what}`;
    throw new TableferryError("BAD_VALUE", message, {
      table,
      column,
      hint: "Every row needs a timestamp, ISO 8601 text or epoch milliseconds. Correct it, or use another column.",
    });
  }
}

function valuesOf(batch: RowBatch, name: string, table: string): unknown[] {
  const at = batch.schema.columns.findIndex((column) => column.name === name);
  const type = batch.schema.columns[at]?.type;
  if (type) return Array.from({ length: batch.rowCount }, (_, row) => decodeValue(batch.cell(row, at), type));
  const message = `${table}: the column ${name}, which has the event time, has gone`;
  const hint = `Choose another with ${spellOption("eventTime")}.`;
  throw new TableferryError("SCHEMA_CHANGED", message, { table, column: name, hint });
}

function describeRow(batch: RowBatch, row: number): string {
  const { columns, key = [] } = batch.schema;
  const parts = columns.flatMap(({ name }, at) => (key.includes(name) ? `${name} = ${batch.text(row, at)}` : []));
  return parts.length > 0 ? `in the row with ${parts.join(", ")}, ` : "";
}

/** What the job's own function throws is no fault of Tableferry's. */
function callerTime(timeOf: () => unknown): unknown {
  try {
    return timeOf();
  } catch (cause) {
    if (cause instanceof TableferryError) throw cause;
    const message = `the ${spellOption("eventTime")} function failed: ${messageOf(cause)}`;
    throw new TableferryError("INVALID_JOB", message, { hint: "The error's cause is what it threw.", cause });
  }
}
