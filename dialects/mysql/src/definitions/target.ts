// How MySQL and MariaDB take the definitions of another kind of database.

import {
  type Column,
  type SequenceRule,
  standardDefinitions,
  type TableSchema,
  type TargetDefinitions,
} from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { columnDefinition, listed } from "../ddl.js";
import { printing } from "../expressions/printing.js";
import { reading } from "../expressions/reading.js";
import { characterSet, quote, syntax } from "../syntax.js";
import { evaluate } from "./evaluate.js";
import { engineOf } from "./show-create.js";
import { addIndex } from "./translated-index.js";

const alter = ({ id }: Pick<TableSchema, "id">) => `ALTER TABLE ${quote.table(id)}`;
/** Best first. These fold case and nothing else, or as little else as the server allows. */
const WITHOUT_CASE = ["utf8mb4_0900_as_ci", "utf8mb4_uca1400_nopad_as_ci"];

export function targetDefinitions(client: MysqlClient): TargetDefinitions {
  const { facts } = client;
  /** `MODIFY` restates a whole column, so each must repeat what an earlier one has added. */
  const modified = new WeakMap<Column, Partial<Column>>();
  return {
    engine: engineOf(client),
    reading,
    printing: printing(facts),
    evaluate: evaluate(client),

    async withCase(column, ignoresCase) {
      if (!/^(\w*text|(var)?char|enum|set)\b/.test(column.nativeType)) return undefined;
      if (characterSet(column.collation) !== "utf8mb4") return undefined;
      const exact = facts.mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
      const collation = ignoresCase ? WITHOUT_CASE.find((name) => facts.collations.has(name)) : exact;
      return collation ? { ...column, collation } : undefined;
    },

    refuseGenerated(column, { columns, primaryKey }) {
      const counted = columns.find(({ identity }) => identity);
      if (counted && column.computedAs?.includes(quote.name(counted.name)))
        return "a generated column can't use an AUTO_INCREMENT column";
      if (!facts.mariadb) return undefined;
      return primaryKey?.includes(column.name) ? "MariaDB's primary keys can't be generated" : undefined;
    },

    addCheck(table, name, condition) {
      const where = ` AND constraint_type = 'CHECK' AND constraint_name = ${quote.literal(name)}`;
      // MySQL takes what a CASE or a COALESCE gives for a number, and refuses that as a check.
      const test = /^\(*(CASE|COALESCE)\b/i.test(condition) ? `(${condition}) <> 0` : condition;
      const sql = `${alter(table)} ADD CONSTRAINT ${quote.name(name)} CHECK (${test})`;
      // The server's own error wouldn't say that it is the rows that break it.
      const { checkRows } = standardDefinitions(syntax);
      return [
        checkRows(table.id, condition),
        { sql, done: listed("table_constraints", table.id, where), always: true },
      ];
    },

    // `ALTER COLUMN` refuses an expression such as UUID() while the binlog is on.
    setDefault: (table, column, sql) => [modify(table, column, { default: { kind: "expression", sql } })],
    addIndex: (table, index) => addIndex(table, index, facts),

    touchOnUpdate(table, column) {
      if (!("range" in column.type) || column.type.kind === "date")
        return `a column of ${column.nativeType} can't have it`;
      const onUpdate = `ON UPDATE CURRENT_TIMESTAMP(${"precision" in column.type ? column.type.precision : 0})`;
      return [modify(table, column, { options: { ...column.options, onUpdate } })];
    },

    createSequence: facts.mariadb ? createSequence : undefined,
    async advanceSequence({ id, next }) {
      const found = await client.query(listed("tables", id, " AND table_type = 'SEQUENCE'"));
      return found.length > 0 ? [`SELECT SETVAL(${quote.table(id)}, ${next}, 0)`] : [];
    },
    createView: (id, query) => [`CREATE OR REPLACE SQL SECURITY INVOKER VIEW ${quote.table(id)} AS ${query}`],
    dropView: standardDefinitions(syntax).dropView,
    dropTable: (id) => [`DROP TABLE IF EXISTS ${quote.table(id)}`],

    withoutTriggers: async () => ({
      unavailable: `${engineOf(client)} has no way to turn triggers off`,
      hint: "Drop them until the job has ended.",
    }),
  };

  function modify(table: TableSchema, column: Column, change: Partial<Column>): string {
    modified.set(column, { ...modified.get(column), ...change });
    return `${alter(table)} MODIFY ${columnDefinition({ ...column, ...modified.get(column) }, facts)}`;
  }
}

function createSequence({ id, step, next, min, max, cycles, columns }: SequenceRule): string[] {
  const name = quote.table(id);
  // MariaDB keeps the two ends of the range for itself.
  const within = (limit: string) => limit.replace(/^(-?)922337203685477580[78]$/, "$19223372036854775806");
  const settings = `INCREMENT ${step} MINVALUE ${within(min)} MAXVALUE ${within(max)}${cycles ? " CYCLE" : ""}`;
  const furthest = step.startsWith("-") ? "MIN" : "MAX";
  return [
    `CREATE SEQUENCE IF NOT EXISTS ${name} ${settings}`,
    `SELECT SETVAL(${name}, ${next}, 0)`,
    ...columns.flatMap(({ table, column }) => {
      const used = `(SELECT COALESCE(${furthest}(${quote.name(column)}), ${BigInt(next) - BigInt(step)}) FROM ${quote.table(table)})`;
      // SETVAL takes only a literal, and never moves a sequence back.
      const past = [
        `SET @tableferry_sql = CONCAT(${quote.literal(`SELECT SETVAL(${name}, `)}, ${used}, ')')`,
        "EXECUTE IMMEDIATE @tableferry_sql",
      ];
      return [
        ...(cycles ? [] : past),
        `${alter({ id: table })} ALTER ${quote.name(column)} SET DEFAULT NEXTVAL(${name})`,
      ];
    }),
  ];
}
