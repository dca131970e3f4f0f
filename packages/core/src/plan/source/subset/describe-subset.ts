// Turns the graph of a subset into the plain data that a source reads by.
import { type Column, type Subset, type SubsetTable, uniqueKeys } from "@tableferry/sdk";
import { findColumn } from "../../../job/patterns.js";
import { digest } from "../../../ledger/format.js";
import { forTransit } from "../../../mapping/map-columns.js";
import type { Link, Node, Placement } from "./graph.js";

export function endsOf({ child, columns, parent, referencedColumns }: Link) {
  return [child.source.label, columns, parent.source.label, referencedColumns];
}

export function toSubset(nodes: readonly Node[], links: readonly Link[], placements: Map<Node, Placement>): Subset {
  const describe = ({ schema }: Node, names: string[]) =>
    names
      .map((each) => findColumn(schema, each))
      .map(({ name, nullable, nativeType, collation }) => ({ name, nullable, nativeType, collation }));
  const starts = nodes.map(({ source, conditions }) => JSON.stringify([source.label, conditions.toSorted()]));
  return {
    digest: digest([starts.sort(), links.map((link) => JSON.stringify(endsOf(link))).sort()]),
    tables: nodes.map((node) => ({
      table: node.source.request.table,
      options: node.source.request.options,
      step: placements.get(node)?.step as SubsetTable["step"],
      conditions: node.conditions,
      ...keyOf(node, links),
    })),
    links: links.map(({ child, parent, columns, referencedColumns, hasOneParent }) => ({
      child: nodes.indexOf(child),
      parent: nodes.indexOf(parent),
      columns: describe(child, columns),
      referencedColumns: describe(parent, referencedColumns),
      hasOneParent,
    })),
  };
}

/** The shortest unique key without NULLs, or else the columns of the table's links. */
function keyOf(node: Node, links: readonly Link[]): Pick<SubsetTable, "key" | "isUnique"> {
  const columnsOf = (names: string[]): Column[] => names.map((name) => forTransit(findColumn(node.schema, name)));
  const isUsable = (name: string) =>
    node.schema.columns.some((column) => column.name === name && !column.nullable && !column.unsupported);
  const usable = uniqueKeys(node.schema).filter((names) => names.every(isUsable));
  const [shortest] = usable.sort((a, b) => a.length - b.length);
  if (shortest) return { key: columnsOf(shortest), isUnique: true };
  const linked = links.flatMap((link) => [
    ...(link.child === node ? link.columns : []),
    ...(link.parent === node ? link.referencedColumns : []),
  ]);
  return { key: columnsOf([...new Set(linked)]), isUnique: false };
}
