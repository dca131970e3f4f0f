// Checks a table's description against a `catalog_table_rule`.
import { tables as listTables, type Options, type SourceConfig } from "@tableferry/core";
import { endpointOf, findDialect } from "@tableferry/core/internal";
import type { Column, Index, TableSchema } from "@tableferry/sdk";
import type { DescribedTable } from "../job-file/describe-source.js";
import { typeText } from "../job-file/schema/field-type.js";
import type { CatalogRule, ColumnRule } from "./rules.js";
import { failed, isNamed } from "./table-asserter.js";
import { hasType, namesOfType } from "./types.js";

/** A table as it is read, with its keys and the name of its source's dialect. */
export type CatalogTable = DescribedTable &
  Pick<TableSchema, "primaryKey" | "primaryKeyName" | "indexes"> & { catalog: string };

export async function withKeys(
  config: SourceConfig,
  described: DescribedTable[],
  options: Options,
): Promise<CatalogTable[]> {
  // The job may give a table another primary key than its catalog does.
  const summaries = await listTables({ source: { ...config, changesOnly: false } }, { ...options, onEvent: undefined });
  const keys = new Map(summaries.map(({ source, primaryKey }) => [source, primaryKey]));
  const dialect = await findDialect(config, options);
  const signal = options.signal ?? new AbortController().signal;
  const source = await dialect.openSource(endpointOf(config), { signal, warn() {} });
  const schemas = await source.describeTables(described.map(({ origin }) => origin.id)).finally(() => source.close());
  return described.map((table, at) => ({
    ...table,
    catalog: dialect.name,
    // A plan's columns have no comments or defaults.
    columns: table.columns.map((column) => {
      const own = schemas[at]?.columns.find(({ name }) => table.origin.nameOf(name) === column.name);
      return { ...column, comment: own?.comment, default: own?.default };
    }),
    primaryKey: keys.get(table.origin.label),
    primaryKeyName: schemas[at]?.primaryKeyName,
    indexes: schemas[at]?.indexes?.flatMap((index) => remaining(index, table)),
  }));
}

/** The index with its columns' new names, if the table still has them all. */
function remaining(index: Index, { origin, columns }: DescribedTable): Index | never[] {
  const renamed = (names: readonly string[]) => names.flatMap((name) => origin.nameOf(name) ?? []);
  const kept = renamed(index.columns).filter((name) => columns.some((column) => column.name === name));
  if (kept.length < index.columns.length) return [];
  return { ...index, columns: kept, descending: index.descending && renamed(index.descending) };
}

/** Throws at the first part of the rule that the table breaks. */
export function checkCatalog(table: CatalogTable, rule: CatalogRule): void {
  const findings = {
    table_identifier_rule: identifierFinding(table, rule),
    primary_key_rule: primaryKeyFinding(table, rule),
    constraint_key_rule: rule.indexes && indexFinding(table.indexes ?? [], rule.indexes),
    column_rule: rule.columns && columnsFinding(table.columns, rule.columns),
  };
  for (const [name, finding] of Object.entries(findings)) {
    if (finding)
      throw failed(rule, `${table.label} breaks the rule ${name}: ${finding}`, "Correct the table or the rule.");
  }
}

const haveSameItems = (a: string[], b: string[]) => JSON.stringify(a.toSorted()) === JSON.stringify(b.toSorted());

function identifierFinding(table: CatalogTable, { catalog, path }: CatalogRule): string | undefined {
  if (catalog !== undefined && catalog.toLowerCase() !== table.catalog.toLowerCase())
    return `its catalog is ${table.catalog}`;
  return path === undefined || isNamed(table, path) ? undefined : `it isn't ${path}`;
}

function primaryKeyFinding({ primaryKey = [], primaryKeyName }: CatalogTable, rule: CatalogRule): string | undefined {
  if (!rule.primaryKey) return undefined;
  const { name = primaryKeyName, columns = primaryKey } = rule.primaryKey;
  if (primaryKey.length === 0) return "it has no primary key";
  if (!haveSameItems(columns, primaryKey)) return `its key is (${primaryKey.join(", ")})`;
  if (name === primaryKeyName) return undefined;
  return primaryKeyName === undefined ? "its key has no name" : `its key is named ${primaryKeyName}`;
}

function indexText({ name, unique, columns, descending }: Index): string {
  const parts = columns.map((column) => (descending?.includes(column) ? `${column} DESC` : column));
  return `${unique ? "UNIQUE_KEY" : "INDEX_KEY"} ${name} (${parts.join(", ")})`;
}

function indexFinding(actual: Index[], wanted: Index[]): string | undefined {
  if (haveSameItems(actual.map(indexText), wanted.map(indexText))) return undefined;
  return `it has ${actual.map(indexText).join(" and ") || "none"}`;
}

function columnsFinding(actual: Column[], wanted: ColumnRule[]): string | undefined {
  const names = actual.map(({ name }) => name);
  const wantedNames = wanted.map(({ name }) => name);
  if (!haveSameItems(names, wantedNames)) return `its columns are ${names.join(", ")}`;
  return wanted.map((rule) => columnFinding(actual[names.indexOf(rule.name)] as Column, rule)).find(Boolean);
}

function columnFinding(column: Column, rule: ColumnRule): string | undefined {
  const { name, type, nullable, comment } = column;
  const length = "length" in type ? type.length : undefined;
  const value = column.default?.kind === "literal" ? column.default.value : undefined;
  if (!hasType(column, rule.type)) return `${name} is ${namesOfType(column)[0]}, and not ${typeText(rule.type)}`;
  if ((rule.nullable ?? nullable) !== nullable) return `${name} is ${nullable ? "nullable" : "not nullable"}`;
  if ((rule.length || length) !== length) return `the length of ${name} is ${length ?? "not limited"}`;
  if ((rule.comment ?? comment) !== comment) return `the comment of ${name} is ${comment ?? "missing"}`;
  return (rule.defaultValue ?? value) === value ? undefined : `the default of ${name} is ${value ?? "no plain value"}`;
}
