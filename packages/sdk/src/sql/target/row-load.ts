// Writes rows one by one, for a database that binds values or has no temporary tables.

import type { BatchSchema, RowBatch } from "../../batch/row-batch.js";
import { TableferryError } from "../../errors/error.js";
import { isBinary } from "../../logical-type.js";
import type { Column } from "../../schema.js";
import type { SqlClient, TextRow } from "../connection/client.js";
import { quoting, type SqlSyntax, valueLiteral } from "../syntax/syntax.js";
import type { BoundValue, FullTarget, TableLoad } from "./target.js";

/** A statement's text, with a column wherever the row's value in that column goes. */
type Template = readonly (string | Column)[];
type RowStatement = (batch: RowBatch, row: number) => Promise<TextRow[]>;

export class RowLoads {
  readonly #quote;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly client: SqlClient,
    private readonly bind: FullTarget["bind"],
  ) {
    this.#quote = quoting(syntax);
  }

  insert(schema: BatchSchema): TableLoad {
    return eachRow(this.#inserting(schema));
  }

  upsert(schema: BatchSchema): TableLoad {
    const table = this.#quote.table(schema.table);
    const key = schema.columns.filter(({ name }) => schema.key?.includes(name));
    const others = schema.columns.filter((column) => !key.includes(column));
    const pair = (column: Column) => [`${this.#quote.name(column.name)} = `, column];
    const where = [" WHERE ", ...joined(key.map(pair), " AND ")];
    const stored = key.map((column) => {
      const name = this.#quote.name(column.name);
      return `${this.syntax.select?.(name, column) ?? name} AS ${name}`;
    });
    const select = this.#prepare(schema, [`SELECT ${stored.join(", ")} FROM ${table}`, ...where]);
    const update = this.#prepare(schema, [`UPDATE ${table} SET `, ...joined(others.map(pair), ", "), ...where]);
    const insert = this.#inserting(schema);
    /** The keys that this load has written, as the target has them, since its collation may take two for one. */
    const written = new Set<string>();

    return eachRow(async (batch, row) => {
      const find = async () => (await select(batch, row)).map((found) => JSON.stringify(found))[0];
      const present = await find();
      if (present !== undefined && written.has(present)) throw repeatedKey(schema);
      if (present === undefined) await insert(batch, row);
      else if (others.length > 0) await update(batch, row);
      const now = present ?? (await find());
      if (now !== undefined) written.add(now);
    });
  }

  #inserting(schema: BatchSchema): RowStatement {
    const { table, columns } = schema;
    const head = `INSERT INTO ${this.#quote.table(table)} (${this.#quote.columns(columns)}) VALUES (`;
    const values = columns.map((column) => [column]);
    return this.#prepare(schema, [head, ...joined(values, ", "), ")"]);
  }

  /** Does once all that is the same for every row. */
  #prepare({ columns }: BatchSchema, template: Template): RowStatement {
    const { syntax, client, bind } = this;
    const parts = template.map((part) => (typeof part === "string" ? part : slotFor(part, columns)));
    if (!bind) {
      return (batch, row) => {
        const texts = parts.map((part) => (typeof part === "string" ? part : literalAt(syntax, batch, row, part)));
        return client.query(texts.join(""));
      };
    }
    const slots = parts.filter((part) => typeof part !== "string");
    const marker = (slot: Slot) => syntax.placeholder?.(slot.column, slots.indexOf(slot) + 1) ?? "?";
    const sql = parts.map((part) => (typeof part === "string" ? part : marker(part))).join("");
    return (batch, row) => {
      const values = slots.map((slot) => valueAt(batch, row, slot));
      return bind(sql, values);
    };
  }
}

/** A column, and its place in the batches. */
interface Slot {
  column: Column;
  at: number;
}

function slotFor(column: Column, columns: readonly Column[]): Slot {
  return { column, at: columns.indexOf(column) };
}

function joined(items: readonly Template[], separator: string): Template {
  return items.flatMap((item, at) => (at === 0 ? item : [separator, ...item]));
}

function valueAt(batch: RowBatch, row: number, { column, at }: Slot): BoundValue {
  return { value: isBinary(column.type) ? batch.cell(row, at) : batch.text(row, at), column };
}

function literalAt(syntax: SqlSyntax, batch: RowBatch, row: number, slot: Slot): string {
  const { value, column } = valueAt(batch, row, slot);
  if (value === null) return "NULL";
  return valueLiteral(syntax, typeof value === "string" ? value : value.toString("hex"), column);
}

function eachRow(write: (batch: RowBatch, row: number) => Promise<unknown>): TableLoad {
  return {
    async write(batch) {
      for (let row = 0; row < batch.rowCount; row++) await write(batch, row);
    },
    end: async () => {},
  };
}

function repeatedKey({ table, key }: BatchSchema): TableferryError {
  const message = `two rows for ${table.name} have the same ${key?.join(", ")}`;
  return new TableferryError("CONSTRAINT_VIOLATION", message, { hint: "Correct the rows, or name another key." });
}
