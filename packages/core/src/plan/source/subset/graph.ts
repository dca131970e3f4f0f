// Sorts tables into the steps of a subset, by their links alone.

import { groupBy, type ReadRequest, type TableSchema } from "@tableferry/sdk";
import type { TableEntry } from "../../../job/job.js";
import type { TablePlan } from "../../../job/plan-format.js";

/** What a subset needs to know of one of the job's tables. */
export interface JobTable extends Pick<TablePlan, "subset"> {
  label: string;
  entry: TableEntry;
  schema: TableSchema;
  whole?: TableSchema;
  request: ReadRequest;
}

export interface Node {
  source: JobTable;
  /** With the columns that aren't read too, since their links still count. */
  schema: TableSchema;
  /** The conditions of its starting rows. */
  conditions: string[];
}

export interface Link {
  child: Node;
  parent: Node;
  columns: string[];
  referencedColumns: string[];
  hasOneParent: boolean;
  /** The rule or the foreign key, for messages. */
  place: string;
}

/** How a table comes into a subset. `whole` is for a linked table none of whose rows can refer to a missing one. */
export interface Placement {
  step: 1 | 2 | 3 | "whole";
  reasons: string[];
}

/** Places the tables that are linked with a starting table, however distantly. */
export function placeTables(nodes: readonly Node[], links: readonly Link[]): Map<Node, Placement> {
  const toChildren = groupBy(links, (link) => link.parent.source.label);
  const toParents = groupBy(links, (link) => link.child.source.label);
  const children = (node: Node) => (toChildren.get(node.source.label) ?? []).map((link) => link.child);
  const parents = (node: Node) => (toParents.get(node.source.label) ?? []).map((link) => link.parent);

  const steps = new Map<Node, Placement["step"]>();
  for (const node of nodes) if (node.conditions.length > 0) steps.set(node, 1);
  const spread = (step: Placement["step"], next: (node: Node) => Node[]) => {
    for (const [node] of steps) for (const other of next(node)) if (!steps.has(other)) steps.set(other, step);
  };
  spread(1, children);
  spread(2, parents);
  spread(3, children);
  spread("whole", (node) => [...children(node), ...parents(node)]);

  function reasonsFor(node: Node, step: Placement["step"]): string[] {
    if (step === "whole") return ["all rows, since it refers to no table that is cut down"];
    const inSteps = (others: Node[], ...wanted: Placement["step"][]) =>
      others.filter((other) => wanted.some((each) => each === steps.get(other)));
    if (step === 3) return [`the rows whose references to ${labels(inSteps(parents(node), 2, 3), "and")} still hold`];
    const owners = inSteps(parents(node), 1);
    const needing = inSteps(children(node), 1, 2).filter((child) => !comesOnlyFrom(child, node));
    return [
      ...node.conditions.map((condition) => `the rows that meet: ${condition}`),
      ...(owners.length > 0 ? [`the rows that belong to a row taken from ${labels(owners, "or")}`] : []),
      ...(needing.length > 0 ? [`the rows needed by ${labels(needing, "or")}`] : []),
    ];
  }

  /** Such a child needs no row of the parent that the subset doesn't have already. */
  function comesOnlyFrom(child: Node, parent: Node): boolean {
    const ways = parents(child).filter((each) => steps.get(each) === 1);
    if (child.conditions.length > 0 || ways.length !== 1 || ways[0] !== parent || child === parent) return false;
    return children(child).every((next) => comesOnlyFrom(next, child));
  }

  return new Map([...steps].map(([node, step]) => [node, { step, reasons: reasonsFor(node, step) }]));
}

function labels(nodes: readonly Node[], word: string): string {
  const all = [...new Set(nodes.map((node) => node.source.label))];
  return all.length > 1 ? `${all.slice(0, -1).join(", ")} ${word} ${all.at(-1)}` : `${all[0]}`;
}
