import type { Column, Dialect, PathPart, TableId, TablePath, TableSchema } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";

export const hasWildcard = (part: PathPart | undefined) =>
  part !== undefined && !part.quoted && part.text.includes("*");

/** A quoted part matches exactly. An unquoted one ignores case, and its `*` is a wildcard. */
function partMatcher(part: PathPart | undefined): (name: string | undefined) => boolean {
  if (!part) return () => true;
  if (part.quoted) return (name) => name === part.text;
  const source = part.text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*");
  const pattern = new RegExp(`^${source}$`, "is");
  return (name) => pattern.test(name ?? "");
}

/** The parts that a path leaves out match anything. */
export function pathMatcher(path: TablePath): (id: TableId) => boolean {
  const database = partMatcher(path.database);
  const schema = partMatcher(path.schema);
  const name = partMatcher(path.name);
  return (id) => name(id.name) && schema(id.schema) && database(id.database);
}

/** Reads `column`, `table.column` or `schema.table.column`. */
export function parseColumnPattern(dialect: Dialect, pattern: string) {
  const [, table, column = ""] = /^(?:(.*?)\.)?("(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|[^.]*)$/s.exec(pattern) ?? [];
  const matchesTable: (id: TableId) => boolean = table ? pathMatcher(dialect.parseTablePath(table)) : () => true;
  return { matchesTable, column: dialect.parseTablePath(column).name };
}

export function columnMatcher(dialect: Dialect, pattern: string): (table: TableId, column: string) => boolean {
  const { matchesTable, column } = parseColumnPattern(dialect, pattern);
  const matchesColumn = partMatcher(column);
  return (id, name) => matchesColumn(name) && matchesTable(id);
}

/** Of two patterns that match, the one with more characters besides `*` is meant. */
export const specificity = (pattern: string) => pattern.replaceAll("*", "").length;

/** The items named exactly `wanted`, or if there are none, those that match it ignoring case. */
export function closestByCase<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string | undefined,
  wanted: string,
): Item[] {
  const exact = items.filter((item) => nameOf(item) === wanted);
  return exact.length > 0 ? exact : items.filter((item) => nameOf(item)?.toLowerCase() === wanted.toLowerCase());
}

export const unquoted = (name: string) => name.replace(/^(["`])(.*)\1$/s, "$2");

/** The one column that matches a name typed by the user. Throws if none or several do. */
export function findColumn(schema: Pick<TableSchema, "columns">, name: string): Column {
  const found = closestByCase(schema.columns, (column) => column.name, unquoted(name));
  if (found.length === 1 && found[0]) return found[0];
  const names = schema.columns.map((column) => column.name);
  throw new TableferryError(found.length > 1 ? "AMBIGUOUS_NAME" : "COLUMN_NOT_FOUND", `there is no column ${name}`, {
    column: name,
    hint: didYouMean(name, names, `Its columns are ${names.join(", ")}.`),
  });
}
