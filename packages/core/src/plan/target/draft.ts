import type { DraftColumn, TableDraft, TableId } from "@tableferry/sdk";
import { groupBy, spellOption, TableferryError } from "@tableferry/sdk";
import { findColumn } from "../../job/patterns.js";
import { fillColumns } from "../../job/placeholders.js";
import { isNative } from "../../mapping/design-column.js";
import { withoutCharset } from "../../mapping/fit/charset.js";
import type { TargetNames } from "../../mapping/target-names.js";
import { describeType } from "../../mapping/types/describe-type.js";
import { widest } from "../../mapping/types/widest.js";
import { renameColumns } from "../source/restrict-schema.js";
import type { SourceTable } from "../source/source-table.js";
import type { Planning } from "./planning.js";

/** Merges the sources' schemas into a draft of the target table. Foreign keys are added later. */
export function draftTable(id: TableId, sources: readonly SourceTable[], planning: Planning): TableDraft {
  const { config, rules, names, sameDialect } = planning;
  const schemas = sources.map((table) => {
    checkClashes(table, names);
    const { chosenType } = rules.of(table);
    const columns = table.schema.columns.map((column) => {
      // Only the target can say that its column has a character set, and so takes stored bytes.
      const type = withoutCharset(column.type);
      return Object.assign({}, column, { type, native: isNative(column, sameDialect) }, chosenType(column));
    });
    return renameColumns({ ...table.schema, columns }, (name) => names.fromSource(name));
  });

  const all = schemas.flatMap((schema): DraftColumn[] => schema.columns);
  const byName = groupBy(all, (column) => names.key(column.name));
  const merged = [...byName.values()].map((sameName) => sameName.reduce(mergeColumns));

  const [first] = schemas;

  const shared = schemas.every((schema) => `${schema.primaryKey}` === `${first?.primaryKey}`)
    ? first?.primaryKey
    : undefined;
  const chosen = config.primaryKey && first && fillColumns(config.primaryKey, { ...first, primaryKey: shared });
  const key = chosen?.map((name) => findColumn({ columns: merged }, name).name) ?? shared;
  const indexes = first?.indexes?.filter(({ unique, columns }) =>
    schemas.every((schema) =>
      schema.indexes?.some((other) => other.unique === unique && `${other.columns}` === `${columns}`),
    ),
  );
  const finished = (column: DraftColumn): DraftColumn => {
    if (key?.includes(column.name)) return { ...column, nullable: false };
    if (byName.get(names.key(column.name))?.length === schemas.length) return column;
    // The rows of the tables that lack it get NULL, and no value that they never had.
    return { ...column, nullable: true, default: undefined, identity: undefined };
  };
  return {
    id,
    columns: merged.map(finished),
    comment: first?.comment,
    primaryKey: key?.length ? key : undefined,
    indexes: indexes?.map((index) => ({ ...index, name: names.fromSource(index.name) })) ?? [],
  };
}

function checkClashes(table: SourceTable, names: TargetNames): void {
  const sourceNames = table.schema.columns.map((column) => column.name);
  for (const [name, clashing] of groupBy(sourceNames, (each) => names.keyOfSource(each))) {
    if (clashing.length === 1) continue;
    const message = `the columns ${clashing.join(" and ")} would both become ${name}`;
    const hint = `Leave one out with ${spellOption("excludeColumns")}, or give it another name with ${spellOption("rename")}.`;
    throw new TableferryError("NAME_CLASH", message, { column: clashing[0], hint });
  }
}

function mergeColumns(a: DraftColumn, b: DraftColumn): DraftColumn {
  const sameNativeType = a.nativeType === b.nativeType && a.collation === b.collation;
  const type = widest(a.type, b.type) ?? (sameNativeType && a.native ? { kind: "text" } : undefined);
  if (!type) {
    const types = `the ${describeType(a.type)} and the ${describeType(b.type)}`;
    const message = `no type holds both ${types} of the column ${a.name}`;
    const hint = `Choose one with ${spellOption("types", { [`*.${a.name}`]: "text" }, { quoted: true })}.`;
    throw new TableferryError("SCHEMA_MISMATCH", message, { column: a.name, hint });
  }
  const next = [a, b].map((column) => BigInt(column.identity?.next ?? 0)).reduce((x, y) => (x > y ? x : y));
  return {
    ...a,
    type,
    native: a.native && sameNativeType,
    nullable: a.nullable || b.nullable,
    identity: a.identity && b.identity && { next: next > 0n ? String(next) : undefined },
    default: JSON.stringify(a.default) === JSON.stringify(b.default) ? a.default : undefined,
  };
}
