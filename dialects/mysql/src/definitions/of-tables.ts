// Everything that a table has besides what its `TableSchema` describes.

import {
  type Column,
  columnDefinitions,
  type Definition,
  type IndexPart,
  isToken,
  parenthesized,
  splitAtCommas,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { createStatement } from "../catalog/grants.js";
import { rowsByTable } from "../catalog.js";
import type { MysqlClient } from "../client.js";
import { quote, quoteString } from "../syntax.js";
import { labels } from "../types.js";
import { sequenceDefinitions, sequenceUsedBy } from "./sequences.js";
import { classify, inPlainMode, type Part, showCreate, splitCreateTable } from "./show-create.js";

const behaviour = (kind: string, name: string, more?: Partial<Definition>): Definition => ({
  kind,
  name,
  affects: "behaviour",
  ...more,
});

export async function tableDefinitions(client: MysqlClient, tables: readonly TableSchema[]): Promise<Definition[]> {
  const stored = tables.filter(({ options }) => options?.engine);
  const ids = stored.map(({ id }) => id);
  const settings = await rowsByTable<{ created: string }>(client, ids, "create_options AS created", "tables");
  const own = async () => {
    const found: Definition[] = [];
    for (const table of stored) {
      const statement = needsStatement(table) ? await createStatement(client, table.id) : undefined;
      const all = [
        ...ofColumns(table, statement),
        ...(statement === undefined ? ofExtras(table) : ofStatement(table, statement)),
        ...ofSettings(table, settings.get(tableKey(table.id))?.[0]?.created ?? ""),
      ];
      for (const name of table.triggers ?? []) {
        const isNear = table.id.database === client.location.database;
        const { sql } = isNear ? await showCreate(client, { kind: "TRIGGER", name }) : {};
        all.push(behaviour("trigger", name, { sql }));
      }
      found.push(...all.map((definition) => ({ ...definition, table: table.id })));
    }
    return found;
  };
  const asksMore = stored.some((table) => needsStatement(table) || table.triggers?.length);
  return [...(await (asksMore ? inPlainMode(client, own) : own())), ...(await sequenceDefinitions(client, stored))];
}

/** Most tables have nothing that only their statement shows, and asking takes a round trip for each. */
function needsStatement({ extras = [], columns, options }: TableSchema): boolean {
  const isComputed = (column: Column) => column.generated || column.default?.kind === "expression";
  return extras.length > 0 || columns.some(isComputed) || Boolean(options?.keyHasPrefix);
}

/** For a login that may not see the statement. */
function ofExtras({ extras = [] }: TableSchema): Definition[] {
  return extras.filter((extra) => !extra.startsWith("ON UPDATE")).map((extra) => behaviour("feature", extra));
}

function ofColumns(table: TableSchema, statement: string | undefined): Definition[] {
  const parts = statement === undefined ? [] : splitCreateTable(statement).parts;
  function expressionOf({ name, generated, default: given }: Column): string | undefined {
    const part = parts.find(({ tokens }) => tokens[0]?.kind === "name" && tokens[0].text === name);
    const at = part?.tokens.findIndex((token) => isToken(token, generated ? "as" : "default")) ?? -1;
    if (part && at >= 0 && isToken(part.tokens[at + 1], "(")) return parenthesized(part.text, part.tokens, at + 1);
    return generated ? undefined : given?.sql;
  }
  const computed = columnDefinitions(
    { ...table, columns: table.columns.filter((each) => !sequenceUsedBy(each)) },
    expressionOf,
  );
  return [...computed, ...table.columns.flatMap((column) => ofColumn(table, column))];
}

function ofColumn({ id }: TableSchema, { name, nativeType, options = {} }: Column): Definition[] {
  const { onUpdate, invisible, srid } = options;
  const members = /^set\((.*)\)$/s.exec(nativeType)?.[1];
  const found = [
    onUpdate && behaviour("ON UPDATE", name, { sql: onUpdate, rule: { form: "on update", column: name } }),
    invisible && behaviour("invisible column", name),
    srid && behaviour("SRID", name, { sql: `SRID ${srid}`, keptByDialect: true }),
    nativeType.includes("zerofill") && behaviour("ZEROFILL", name, { keptByDialect: true }),
    members !== undefined &&
      behaviour("set", `${id.name}_${name}_set`, {
        sql: nativeType,
        keptByDialect: true,
        rule: { form: "check", condition: onlyMembers(name, labels(members)) },
      }),
  ];
  return found.flatMap((each) => each || []);
}

/** Nothing but commas remains once each member is taken out. Not every database has regular expressions. */
function onlyMembers(column: string, members: readonly string[]): string {
  const rest = members.reduce(
    (sql, member) => `replace(${sql}, ${quoteString(`,${member},`)}, ',')`,
    `concat(',', ${quote.name(column)}, ',')`,
  );
  return `char_length(${rest}) = 1 OR char_length(${quote.name(column)}) = 0`;
}

/** Blanks strings and quoted names, so that only keywords are found. Tokens won't do: some are inside comments. */
const withoutText = (sql: string) => sql.replace(/'(?:[^'\\]|\\.)*'|`[^`]*`/gs, (text) => " ".repeat(text.length));

function ofStatement(table: TableSchema, statement: string): Definition[] {
  const { parts, tail } = splitCreateTable(statement);
  const start = withoutText(tail).indexOf("PARTITION BY");
  const partitioning = start < 0 ? undefined : tail.slice(start);
  return [
    ...parts.flatMap((part) => ofPart(table, part)),
    ...(partitioning
      ? [{ ...behaviour("partitioning", table.id.name, { sql: partitioning }), affects: "speed" as const }]
      : []),
    ...(withoutText(tail).includes("WITH SYSTEM VERSIONING")
      ? [
          behaviour("system versioning", table.id.name),
          behaviour("history of rows", table.id.name, { neverCarried: true }),
        ]
      : []),
  ];
}

function ofPart(table: TableSchema, part: Part): Definition[] {
  const { text, tokens } = part;
  const { kind, name } = classify(part);
  const check = tokens.findIndex((token) => token.depth === 0 && isToken(token, "check"));
  if (check >= 0) {
    const condition = parenthesized(text, tokens, check + 1);
    const isJson = kind === "column" && table.columns.some((each) => each.name === name && each.type.kind === "json");
    if (isJson) return [];
    if (withoutText(text).includes("NOT ENFORCED"))
      return [{ kind: "check that is NOT ENFORCED", name, affects: "speed", sql: text }];
    const own = kind === "column" ? `${table.id.name}_${name}_check` : name;
    return [behaviour("check", own, { sql: `CHECK (${condition})`, rule: { form: "check", condition } })];
  }
  if (kind === "key" && !table.indexes?.some((index) => index.name === name)) return [ofKey(part, name)];
  if (kind !== "other") return [];
  if (!isToken(tokens[0], "primary")) return [behaviour("period", name, { sql: text })];
  return table.options?.keyHasPrefix ? [ofKey(part, `${table.id.name}_prefix_key`)] : [];
}

function ofKey({ text, tokens }: Part, name: string): Definition {
  if (isToken(tokens[0], "fulltext")) return behaviour("full-text index", name, { sql: text });
  if (isToken(tokens[0], "spatial", "vector")) return { kind: "spatial index", name, affects: "speed", sql: text };
  const unique = !isToken(tokens[0], "key");
  const parts = splitAtCommas(
    tokens.filter(({ depth }) => depth > 0),
    1,
  ).map((own): IndexPart => {
    const descending = isToken(own.at(-1), "desc");
    if (isToken(own[0], "(")) return { expression: parenthesized(text, own, 0), descending };
    return { column: own[0]?.text ?? "", prefix: isToken(own[1], "(") ? Number(own[2]?.text) : undefined, descending };
  });
  const isPrefix = parts.some((part) => "column" in part && part.prefix !== undefined);
  return {
    kind: `${unique ? "unique " : ""}${isPrefix ? "prefix key" : "index"}`,
    name,
    affects: unique ? "behaviour" : "speed",
    sql: text,
    rule: { form: "index", unique, parts },
  };
}

function ofSettings({ options }: TableSchema, created: string): Definition[] {
  const engine = options?.engine === "InnoDB" ? [] : [`ENGINE=${options?.engine}`];
  const others = created.split(" ").filter((each) => each.includes("=") && !/^row_format=dynamic$/i.test(each));
  return [...engine, ...others].map((name) => ({ kind: "storage option", name, affects: "speed" }));
}
