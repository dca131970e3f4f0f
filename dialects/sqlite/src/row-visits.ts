// The driver makes a function's arguments in a third of the time that it takes for a row. So SQLite calls us with each
// row, and the cursor gives a row only for a pause.

import type { Database } from "better-sqlite3";
import type { StoredRow } from "./values.js";

const WITH_BIGINTS = "_tableferry_visit";
const WITH_NUMBERS = "_tableferry_visit_numbers";
/** SQLite's limit. A table may have twice as many columns. */
const MOST_ARGUMENTS = 1000;

/** Takes a row, and returns true for a pause. */
export type Visit = (row: StoredRow) => boolean;

export interface VisitOptions {
  /** An integer may come as a number that is equal to it. That is quicker, and hides its storage class. */
  allowNumbers?: boolean;
}

export interface Cursor {
  /** Visits rows up to the next pause. False at the end. */
  advance(): boolean;
  close(): void;
}

/** Opens a connection's cursors. The driver defines no function while one is open, so they all share two. */
export class RowVisits {
  /** That of the cursor which is advancing. */
  #visit: Visit | undefined;

  constructor(private readonly db: Database) {
    const visit = (row: unknown[]) => (this.#visit?.(row as StoredRow) ? 1 : 0);
    const options = { varargs: true, directOnly: true };
    db.function(WITH_BIGINTS, { ...options, safeIntegers: true }, (...row) => visit(row));
    db.function(WITH_NUMBERS, { ...options, safeIntegers: false }, (...row) => (mayBeRounded(row) ? null : visit(row)));
  }

  open(sql: string, visit: Visit, { allowNumbers }: VisitOptions): Cursor {
    const statement = this.db.prepare<[], StoredRow>(sql).raw();
    const width = statement.columns().length;
    if (width > MOST_ARGUMENTS) return rowByRow(statement.iterate(), visit);

    const names = Array.from({ length: width }, (_, at) => `c${at}`).join(", ");
    const exactCall = `${WITH_BIGINTS}(${names})`;
    const call = allowNumbers ? `coalesce(${WITH_NUMBERS}(${names}), ${exactCall})` : exactCall;
    // Merged with the call, the query needn't copy each value. But it would make the call before it sorts.
    const rows = this.#isOneScan(sql) ? sql : apart(`SELECT * FROM (${sql})`);
    // Merged with the test for a pause, the call could come before rows are filtered.
    const calls = apart(`SELECT ${call} AS pause FROM _tableferry_rows`);
    const pauses = this.db
      .prepare(`WITH _tableferry_rows (${names}) AS (${rows}) SELECT 1 FROM (${calls}) WHERE pause`)
      .iterate();
    return {
      advance: () => {
        this.#visit = visit;
        try {
          return !pauses.next().done;
        } finally {
          this.#visit = undefined;
        }
      },
      close: () => pauses.return?.(),
    };
  }

  /** Whether all that SQLite does for the query is to go through one table or index. */
  #isOneScan(sql: string): boolean {
    const steps = this.db.prepare<[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all();
    return steps.length === 1 && /^(SCAN|SEARCH) /.test(steps[0]?.detail ?? "");
  }
}

/** `OFFSET` keeps SQLite from merging a query with the one around it. */
const apart = (select: string) => `${select} LIMIT -1 OFFSET 0`;

function mayBeRounded(row: unknown[]): boolean {
  for (const value of row) if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
  return false;
}

function rowByRow(rows: Iterator<StoredRow>, visit: Visit): Cursor {
  return {
    advance() {
      for (let next = rows.next(); !next.done; next = rows.next()) if (visit(next.value)) return true;
      return false;
    },
    close: () => rows.return?.(),
  };
}
