// Plans the table that takes the rows which `onBadValue: "skip"` sets aside.
import { type Ddl, type Statement, type TableId, type TableSchema, tableKey } from "@tableferry/sdk";
import type { TargetConfig } from "../job/job.js";
import type { RejectsPlan } from "../job/plan-format.js";
import { forTransit } from "../mapping/map-columns.js";
import { DEFAULT_MAX_REJECTS, REJECTS_COLUMNS, REJECTS_TABLE } from "../mapping/rows/rejected-rows.js";
import { defaultNamespace, fitName } from "../mapping/target-names.js";

/** A target table whose rows may be rejected. With `startsAfresh`, what earlier jobs rejected of it is removed. */
export interface Rejecting {
  id: TableId;
  label: string;
  startsAfresh: boolean;
}

/** The tables for rejected rows, with the statements that make them ready. They may be run again. */
export async function planRejects(tables: readonly Rejecting[], ddl: Ddl, config: TargetConfig) {
  // A target that can't delete some rows, as a folder can't, gets one for each table.
  const nameFor = ({ id }: Rejecting) =>
    fitName(ddl.deleteRows ? REJECTS_TABLE : `${REJECTS_TABLE}_${id.name}`, ddl.limits);
  const designed = [...new Set(tables.map(nameFor))].map((name) => design({ ...defaultNamespace(ddl), name }, ddl));
  const found = await ddl.describeTables(designed.map(({ id }) => id));
  const missing = designed.filter((_, at) => !found[at]);
  const statements: Statement[] = missing.flatMap((table) => [
    ...ddl.createTable(table),
    ...(ddl.finishLoad?.(table) ?? []),
    ...ddl.createKeys(table),
  ]);

  const plans = tables.map((each): RejectsPlan => {
    const at = designed.findIndex(({ id }) => id.name === nameFor(each));
    const table = designed[at] as TableSchema;
    const clear = ddl.deleteRows?.(table.id, "target_table", each.label) ?? [
      ...ddl.dropTable(table.id),
      ...ddl.createTable(table),
    ];
    if (each.startsAfresh && found[at]) statements.push(...clear);
    const write = { table: table.id, columns: table.columns.map(forTransit), key: ["id"] };
    return { write, target: each.label, most: config.maxRejects ?? DEFAULT_MAX_REJECTS, clear };
  });
  return {
    plans: new Map(tables.map(({ id }, at) => [tableKey(id), plans[at] as RejectsPlan])),
    tables: designed,
    statements,
  };
}

function design(id: TableId, ddl: Ddl): TableSchema {
  return ddl.design({ id, columns: REJECTS_COLUMNS, primaryKey: ["id"], primaryKeyName: `${id.name}_pkey` }).table;
}
