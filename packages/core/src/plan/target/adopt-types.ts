import type { TableSchema } from "@tableferry/sdk";
import { adoptType } from "../../mapping/adopt-type.js";
import type { SourceTable } from "../source/source-table.js";
import { setColumns, untouchedColumns } from "../source/source-tables.js";
import type { Planning } from "./planning.js";

/** Gives untyped columns their types: from the `types` option, or else from the table that exists. */
export function adoptTypes(source: SourceTable, existing: TableSchema | undefined, planning: Planning): void {
  if (!source.request.columns.some(({ untyped, parsed }) => untyped || parsed)) return;
  const rules = planning.rules.of(source);
  const names = untouchedColumns(source);
  const columns = source.request.columns.map((column) => {
    const name = names.get(column);
    if (name === undefined) return column;
    const target = rules.names.find(existing?.columns ?? [], name);
    const type = rules.chosenType({ ...column, name })?.type ?? target?.type;
    const adopted = adoptType(column, type, rules.policy({ name }), planning.ddl);
    // An untyped column doesn't say whether it has NULLs, so a NOT NULL target is accepted and each value is checked.
    return column.untyped && target?.nullable === false ? { ...adopted, nullable: false, unchecked: true } : adopted;
  });
  setColumns(source, columns);
}
