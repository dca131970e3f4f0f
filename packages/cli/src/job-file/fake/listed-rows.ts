import { OPERATIONS } from "@tableferry/sdk";
import type { FakeColumn, ListedRow } from "../../fake/fake-table.js";
import { FAKE_ROW } from "../options/fake.js";
import { type ParseContext, readOptions, required } from "../read-options.js";
import { fieldValues } from "../schema/read-cell.js";
import type { Node } from "../tree.js";
import { readColumnCell } from "./columns.js";

const KINDS = {
  insert: OPERATIONS.INSERT,
  update_before: OPERATIONS.UPDATE_BEFORE,
  update_after: OPERATIONS.UPDATE_AFTER,
  delete: OPERATIONS.DELETE,
};

export function readListedRows(nodes: Node[], columns: FakeColumn[], context: ParseContext): ListedRow[] {
  const names = columns.map(({ name }) => name);
  const rows = nodes.map((node) => {
    const { kind = "insert", fields } = readOptions(node, FAKE_ROW, { ...context, strict: true });
    const values = fieldValues(required(fields, "fields", node.at, context), names, context.source);
    const cells = columns.map((column, at) => readColumnCell(values[at] as Node, column, context));
    return { operation: KINDS[kind], cells };
  });
  const half = rows.findIndex(
    ({ operation }, at) =>
      (operation === OPERATIONS.UPDATE_BEFORE && rows[at + 1]?.operation !== OPERATIONS.UPDATE_AFTER) ||
      (operation === OPERATIONS.UPDATE_AFTER && rows[at - 1]?.operation !== OPERATIONS.UPDATE_BEFORE),
  );
  if (half < 0) return rows;
  const hint = "Put UPDATE_AFTER right after its UPDATE_BEFORE, or use INSERT or DELETE.";
  throw context.source.error((nodes[half] as Node).at, "this row is only one half of an update", hint);
}
