import { ChangelogColumns, type Envelope, type Op, widened, withDeclaredTypes } from "@tableferry/changelog/internal";
import type { Column, SchemaChange } from "@tableferry/sdk";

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

export function withChanges(columns: readonly Column[], changes: readonly SchemaChange[]): Column[] {
  const retyped = new Map(changes.flatMap((change) => (change.kind === "retype" ? [[change.from, change.to]] : [])));
  const added = changes.flatMap((change) => (change.kind === "add" ? change.column : []));
  return [...columns.map((column) => retyped.get(column) ?? column), ...added];
}
