import { isDeepStrictEqual } from "node:util";
import { ChangelogColumns, type Envelope, type Op, widened, withDeclaredTypes } from "@tableferry/changelog/internal";
import { type Column, type LoggedTable, type SchemaChange, spellOption, TableferryError } from "@tableferry/sdk";
import type { SourceSettings } from "../url.js";

/** The changes that a table's columns need before they can take the message that the envelope has open. */
export function changesFor(envelope: Envelope, op: Op, columns: readonly Column[]): SchemaChange[] {
  const found = new ChangelogColumns();
  found.note(envelope, op);
  const { schema = [] } = envelope.input.options;
  return found.columns.flatMap((own): SchemaChange[] => {
    const chosen = schema.filter(([name]) => name.toLowerCase() === own.name.toLowerCase());
    const from = columns.find(({ name }) => name === own.name);
    if (!from) {
      // NULLs tell no type, so their column waits for its first value.
      if (own.untyped && !found.hasValues(own.name)) return [];
      const [column] = withDeclaredTypes([{ ...own, unchecked: true }], chosen, "the message");
      return [{ kind: "add", column: column as Column, fill: null }];
    }
    if (own.untyped || from.untyped || chosen.length > 0) return [];
    const type = widened(envelope, own.name, from.type, own.type);
    return JSON.stringify(type) === JSON.stringify(from.type) ? [] : [{ kind: "retype", from, to: { ...own, type } }];
  });
}

/** Throws if the option `schema` no longer agrees with the columns that a job has been reading. */
export function expectDeclared({ id, columns }: LoggedTable, { values, onlySchema }: SourceSettings): void {
  const declared = withDeclaredTypes([], values.schema, id.name);
  const named = (all: readonly Column[], { name }: Column) =>
    all.find((each) => each.name === name) ?? all.find((each) => each.name.toLowerCase() === name.toLowerCase());
  const stop = (what: string) => {
    const hint = `Change it back, or pass ${spellOption("restart", true)} to empty the table and read the topic again.`;
    return new TableferryError("SCHEMA_CHANGED", `${id.name}: the option schema ${what}`, { table: id.name, hint });
  };
  const asStored = ({ type }: Column) => JSON.parse(JSON.stringify(type));
  for (const column of declared) {
    const known = named(columns, column);
    if (!known && onlySchema) throw stop(`has the new column ${column.name}`);
    if (known && !isDeepStrictEqual(asStored(known), asStored(column))) throw stop(`gives ${column.name} another type`);
  }
  const gone = onlySchema && columns.find((column) => !named(declared, column));
  if (gone) throw stop(`lacks the column ${gone.name}`);
}

export function withChanges(columns: readonly Column[], changes: readonly SchemaChange[]): Column[] {
  const retyped = new Map(changes.flatMap((change) => (change.kind === "retype" ? [[change.from, change.to]] : [])));
  const added = changes.flatMap((change) => (change.kind === "add" ? change.column : []));
  return [...columns.map((column) => retyped.get(column) ?? column), ...added];
}
