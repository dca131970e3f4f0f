import type { BatchSchema } from "../../batch/row-batch.js";
import { isBinary } from "../../logical-type.js";
import type { Column } from "../../schema.js";
import type { Quoting } from "../syntax/syntax.js";
import type { TableLoad } from "./target.js";

export interface InsertOptions {
  /** A value as an SQL literal, from its canonical text, or from its hexadecimal digits if it is bytes. */
  literal(text: string, column: Column): string;
  send(sql: string, rows: number): Promise<unknown>;
  /** The length at which a statement is sent and a new one is started. With 0, each has one row. */
  maxLength?: number;
}

/** Loads a table with multi-row `INSERT`s. One statement runs while the next is being built. */
export function insertLoad(quote: Quoting, { table, columns }: BatchSchema, options: InsertOptions): TableLoad {
  const { literal, send, maxLength = 1 << 18 } = options;
  const head = `INSERT INTO ${quote.table(table)} (${quote.columns(columns)}) VALUES `;
  let running: Promise<unknown> = Promise.resolve();

  async function flush(values: readonly string[]): Promise<void> {
    await running;
    running = send(head + values.join(","), values.length);
    // Not an unhandled rejection: the next call awaits it.
    running.catch(() => {});
  }

  return {
    async write(batch) {
      let values: string[] = [];
      let length = 0;
      for (let row = 0; row < batch.rowCount; row++) {
        const cells = columns.map((column, at) => {
          const text = isBinary(column.type) ? batch.cell(row, at)?.toString("hex") : batch.text(row, at);
          return text === null || text === undefined ? "NULL" : literal(text, column);
        });
        const value = `(${cells.join(",")})`;
        if (values.length > 0 && length + value.length > maxLength) {
          await flush(values);
          values = [];
          length = 0;
        }
        values.push(value);
        length += value.length;
      }
      if (values.length > 0) await flush(values);
    },
    end: async () => void (await running),
  };
}
