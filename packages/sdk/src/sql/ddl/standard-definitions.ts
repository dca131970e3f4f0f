// The parts of a dialect's `definitions` that most databases share.

import type {
  Definition,
  Expressions,
  SequenceRule,
  TranslatedIndex,
  TranslatedPart,
} from "../../contracts/definitions.js";
import { groupBy } from "../../group-by.js";
import type { Column, TableId, TableSchema } from "../../schema.js";
import type { SqlClient } from "../connection/client.js";
import { evaluateEach } from "../connection/evaluate-each.js";
import { limit, quoting, type SqlSyntax, selectValues } from "../syntax/syntax.js";
import { isToken, tokenize } from "../syntax/tokenize.js";

/** Evaluates expressions on rows of literals. `literal` gives a value that behaves as it would in the column. */
export function evaluator(
  syntax: SqlSyntax,
  client: SqlClient,
  literal: (value: string | null, column: Column) => string,
): Expressions["evaluate"] {
  const quote = quoting(syntax);
  return ({ sql, isCondition }, columns, rows) => {
    const result = isCondition ? `CASE WHEN ${sql} THEN 1 WHEN NOT (${sql}) THEN 0 END` : sql;
    const onRow = (row: readonly (string | null)[]) => {
      const values = columns.map((column, at) => `${literal(row[at] ?? null, column)} AS ${quote.name(column.name)}`);
      const one = selectValues(syntax, values.join(", ") || `1 AS ${quote.name("one")}`);
      return `(SELECT ${result} FROM (${one}) ${quote.name("tried")})`;
    };
    return evaluateEach(syntax, client, rows.map(onRow));
  };
}

/** A table's generated columns and expression defaults. `expressionOf` gives the SQL of either. */
export function columnDefinitions(
  { id, columns }: TableSchema,
  expressionOf: (column: Column) => string | undefined,
): Definition[] {
  return columns
    .filter((column) => column.generated || needsExpression(column.default))
    .map((column) => {
      const sql = expressionOf(column);
      const form = column.generated ? "generated" : "default";
      return {
        kind: column.generated ? "generated column" : "default",
        name: column.name,
        affects: "behaviour",
        table: id,
        sql,
        rule: sql === undefined ? undefined : { form, column: column.name, expression: sql },
      };
    });
}

/** A plain table's default for the current time goes by the session's clock. */
function needsExpression(given: Column["default"]): boolean {
  return given?.kind === "expression" || (given?.kind === "now" && given.utc === true);
}

/** The statements that most databases spell alike. */
export function standardDefinitions(syntax: SqlSyntax) {
  const quote = quoting(syntax);
  return {
    /** A query that fails the step if a row breaks the condition. */
    checkRows: (id: TableId, condition: string) => ({
      check: `SELECT 1 FROM ${quote.table(id)} WHERE NOT (${condition}) ${limit(syntax, 1)}`,
      problem: "some rows break it",
    }),

    /** `spell` gives a part without its direction. */
    createIndex(id: TableId, index: TranslatedIndex, spell: (part: TranslatedPart) => string): string {
      const parts = index.parts.map((part) => spell(part) + (part.descending ? " DESC" : ""));
      const head = `CREATE ${index.unique ? "UNIQUE " : ""}INDEX IF NOT EXISTS ${quote.name(index.name)}`;
      return `${head} ON ${quote.table(id)} (${parts.join(", ")})${index.where ? ` WHERE ${index.where}` : ""}`;
    },

    dropView: (id: TableId) => [`DROP VIEW IF EXISTS ${quote.table(id)}`],
  };
}

/** The query of a `CREATE VIEW`. Undefined if the view has a list of columns or options, which a query doesn't keep. */
export function viewQuery(syntax: SqlSyntax, statement: string): string | undefined {
  const first = tokenize(syntax, statement).find((token) => isToken(token, "as", "(", "with"));
  return isToken(first, "as") ? statement.slice(first?.end).replace(/;\s*$/, "").trim() : undefined;
}

/** The sequences that number columns of these tables, each with those columns. `sequenceOf` names a column's. */
export function usedSequences<Sequence extends TableId | string>(
  tables: readonly TableSchema[],
  sequenceOf: (column: Column) => Sequence | undefined,
): { sequence: Sequence; columns: SequenceRule["columns"] }[] {
  const uses = tables.flatMap(({ id, columns }) =>
    columns.flatMap((column) => {
      const sequence = sequenceOf(column);
      return sequence === undefined ? [] : { sequence, place: { table: id, column: column.name } };
    }),
  );
  const groups = groupBy(uses, ({ sequence }) => JSON.stringify(sequence));
  return [...groups.values()].map((own) => ({ sequence: own[0].sequence, columns: own.map(({ place }) => place) }));
}

/** A sequence as a definition. A shared one belongs to the first of its tables. */
export function sequenceDefinition(rule: SequenceRule): Definition & { rule: SequenceRule } {
  const kind = rule.columns.length > 1 ? "shared sequence" : "sequence";
  return { kind, name: rule.id.name, affects: "behaviour", table: rule.columns[0]?.table, rule };
}
