import { type BatchSchema, type BoundQuery, type RowBatch, TableferryError, type TableLoad } from "@tableferry/sdk";
import type { Statement } from "better-sqlite3";
import type { SqliteClient } from "./client.js";
import { quote } from "./syntax.js";
import { CellTexts } from "./values/cell-texts.js";
import { type CellDecoder, cellDecoder, columnDecoder, type StoredRow } from "./values.js";

/** About how many values one `INSERT` takes. More are no quicker. */
const VALUES_AT_ONCE = 100;

// `OR ABORT` overrides a table's own `ON CONFLICT REPLACE` or `IGNORE`, which would lose rows silently.

export function load(client: SqliteClient, { table, columns }: BatchSchema): TableLoad {
  const head = `INSERT OR ABORT INTO ${quote.table(table)} (${quote.columns(columns)}) VALUES`;
  const places = `(${columns.map(() => "?").join(", ")})`;
  const prepare = (rows: number) => client.db.prepare(`${head} ${Array(rows).fill(places).join(", ")}`);
  const group = Math.ceil(VALUES_AT_ONCE / columns.length);
  const insertOne = client.attempt(() => prepare(1));
  let insertGroup: Statement | undefined;
  const decoders = columns.map(columnDecoder);

  function insertAll(batch: RowBatch): void {
    const valuesOf = rowValues(batch, decoders);
    let row = 0;
    // The driver takes arguments more quickly than an array.
    for (; row + group <= batch.rowCount; row += group) {
      insertGroup ??= prepare(group);
      expectRows(insertGroup.run(...valuesOf(row, group)).changes, group);
    }
    for (; row < batch.rowCount; row++) expectRows(insertOne.run(...valuesOf(row, 1)).changes, 1);
  }

  return {
    write: async (batch) => client.withoutWaiting(() => insertAll(batch)),
    end: async () => {},
  };
}

function expectRows(inserted: number, expected: number): void {
  if (inserted === expected) return;
  throw new TableferryError("UNSAFE_TARGET", "a trigger on the target skipped a row", {
    hint: "Drop the trigger for the copy.",
  });
}

export function loadByQuery(client: SqliteClient, { pieces, places }: BoundQuery, { columns }: BatchSchema): TableLoad {
  const statement = client.attempt(() => client.db.prepare(pieces.join(" ? ")));
  const decoders = columns.map(cellDecoder);
  return {
    async write(batch) {
      client.withoutWaiting(() => {
        const valuesOf = rowValues(batch, decoders);
        for (let row = 0; row < batch.rowCount; row++) {
          const values = valuesOf(row, 1);
          statement.run(...places.map((at) => values[at]));
        }
      });
    },
    end: async () => {},
  };
}

/** Gives the values of some of the batch's rows, one row after another. */
function rowValues(batch: RowBatch, decoders: CellDecoder[]): (first: number, count: number) => StoredRow {
  const { cells } = batch;
  const texts = new CellTexts(batch);
  const width = decoders.length;
  return (first, count) => {
    const values: StoredRow = new Array(count * width);
    for (let next = 0, at = 2 * first * width; next < values.length; ) {
      for (let column = 0; column < width; column++, at += 2) {
        const start = cells[at] as number;
        const decode = decoders[column] as CellDecoder;
        values[next++] = start < 0 ? null : decode(texts, start, cells[at + 1] as number);
      }
    }
    return values;
  };
}
