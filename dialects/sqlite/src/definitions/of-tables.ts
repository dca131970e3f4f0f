// Everything that a table has besides what its `TableSchema` describes. Most of it is only in its statements.

import {
  type Column,
  columnDefinitions,
  type Definition,
  groupBy,
  type IndexPart,
  isToken,
  parenthesized,
  splitAtCommas,
  type TableSchema,
  type Token,
  tokenize,
} from "@tableferry/sdk";
import { moduleOf, virtualExtras } from "../catalog/virtual-tables.js";
import { type SchemaObject, schemaObjects } from "../catalog.js";
import type { SqliteClient } from "../client.js";
import { isConstraint, nameOf, definitions as partsOf } from "../create-statement.js";
import { quote, syntax } from "../syntax.js";

export async function tableDefinitions(client: SqliteClient, tables: readonly TableSchema[]): Promise<Definition[]> {
  const byOwner = groupBy(await schemaObjects(client), ({ owner }) => owner.toLowerCase());
  return tables.flatMap((table) => {
    const own = table.options?.kind === "view" ? [] : (byOwner.get(table.id.name.toLowerCase()) ?? []);
    return own.flatMap((object) => ofObject(table, object)).map((definition) => ({ ...definition, table: table.id }));
  });
}

function ofObject(table: TableSchema, { type, name, sql }: SchemaObject): Definition[] {
  if (type === "trigger") return [{ kind: type, name, affects: "behaviour", sql: sql ?? undefined }];
  if (type === "index") {
    const isDescribed = !table.extras?.includes(`index ${name}`);
    if (isDescribed) return [];
    return [
      sql === null ? { kind: "unique key with a collation", name, affects: "behaviour" } : ofIndex(table, name, sql),
    ];
  }
  const module = moduleOf(sql);
  if (!module) return ofStatement(table, sql ?? "");
  const [, unkept] = virtualExtras(sql);
  return [
    { kind: "virtual table's module", name: module, affects: "behaviour", sql: sql ?? undefined },
    ...(unkept ? [{ kind: "contentless index", name, affects: "behaviour" as const, neverCarried: true }] : []),
  ];
}

function ofStatement(table: TableSchema, statement: string): Definition[] {
  const parts = partsOf(statement);
  function expressionOf({ name, generated, default: given }: Column): string | undefined {
    if (!generated) return given?.sql;
    const tokens = parts.find(([first]) => first && nameOf(first) === name) ?? [];
    const at = tokens.findIndex((token) => token.depth === 1 && isToken(token, "as"));
    return at < 0 ? undefined : parenthesized(statement, tokens, at + 1);
  }
  const clauses = parts.flatMap((tokens) => ofClauses(table, statement, tokens));
  // Checks that have no name of their own get a number.
  for (const same of groupBy(clauses, ({ kind, name }) => kind + name).values()) {
    for (const [at, definition] of same.entries()) definition.name += at > 0 ? at + 1 : "";
  }
  const options = tokenize(syntax, statement).filter(
    (token) => token.depth === 0 && isToken(token, "strict", "without"),
  );
  return [
    ...columnDefinitions(table, expressionOf),
    ...clauses,
    ...options.map((token): Definition => {
      const isStrict = isToken(token, "strict");
      // Every other database enforces its types.
      return { kind: "table option", name: isStrict ? "STRICT" : "WITHOUT ROWID", affects: "speed" };
    }),
  ];
}

/** The checks and other clauses of one column or table constraint. */
function ofClauses({ id }: TableSchema, statement: string, tokens: Token[]): Definition[] {
  const subject = isConstraint(tokens) ? id.name : `${id.name}_${nameOf(tokens[0] as Token)}`;
  const sql = statement.slice(tokens[0]?.start, tokens.at(-1)?.end);
  return tokens.flatMap((token, at): Definition[] => {
    if (token.depth !== 1) return [];
    if (isToken(token, "check")) {
      const condition = parenthesized(statement, tokens, at + 1);
      const name = isToken(tokens[at - 2], "constraint") ? nameOf(tokens[at - 1] as Token) : `${subject}_check`;
      return [
        { kind: "check", name, affects: "behaviour", sql: `CHECK (${condition})`, rule: { form: "check", condition } },
      ];
    }
    if (isToken(token, "conflict")) return [{ kind: "ON CONFLICT", name: subject, affects: "behaviour", sql }];
    if (isToken(token, "deferred")) return [{ kind: "DEFERRABLE key", name: subject, affects: "behaviour", sql }];
    const collation = isToken(token, "collate") ? nameOf(tokens[at + 1] as Token).toUpperCase() : "BINARY";
    const isCommon = collation === "BINARY" || collation === "NOCASE";
    return isCommon
      ? []
      : [{ kind: "collation", name: subject, affects: "behaviour", sql, keptByDialect: collation === "RTRIM" }];
  });
}

function ofIndex({ columns }: TableSchema, name: string, sql: string): Definition {
  const tokens = tokenize(syntax, sql);
  const unique = isToken(tokens[1], "unique");
  const where = tokens.findIndex((token) => token.depth === 0 && isToken(token, "where"));
  const listed = (where < 0 ? tokens : tokens.slice(0, where)).filter(({ depth }) => depth > 0);
  const parts = splitAtCommas(listed, 1).map((all): IndexPart => {
    const descending = isToken(all.at(-1), "desc");
    const own = isToken(all.at(-1), "asc", "desc") ? all.slice(0, -1) : all;
    const column = columns.find((each) => each.name.toLowerCase() === nameOf(own[0] as Token).toLowerCase());
    if (column && own.length === 1) return { column: column.name, descending };
    const isFolded = column && own.length === 3 && isToken(own[1], "collate") && /^nocase$/i.test(own[2]?.text ?? "");
    return {
      expression: isFolded ? `lower(${quote.name(column.name)})` : sql.slice(own[0]?.start, own.at(-1)?.end),
      descending,
    };
  });
  return {
    kind: unique ? "unique index" : "index",
    name,
    affects: unique ? "behaviour" : "speed",
    sql,
    rule: { form: "index", unique, parts, where: where < 0 ? undefined : sql.slice(tokens[where]?.end).trim() },
  };
}
