// Matches a job's `subset` and `links` with its tables.

import { type Dialect, spellOption, TableferryError, type TableId, tableKey } from "@tableferry/sdk";
import { invalidJob } from "../../../job/errors.js";
import type { LinkRule, SubsetRule } from "../../../job/job.js";
import { columnMatcher } from "../../../job/patterns.js";
import { isOrdinary, listSome } from "../../../job/problems.js";
import type { Node } from "./graph.js";

export interface Finder {
  find(path: string): TableId[];
}

/** The items of a list of columns, whose names may have commas within quotes. */
const LIST_ITEM = /(?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^,])+/g;

export const placeOfStart = ({ table, where }: SubsetRule) => `${spellOption("subset")} '${table}=${where}'`;
export const placeOfLink = ({ from, to }: LinkRule) => `${spellOption("links")} '${from}=${to}'`;

/** Puts the rule in front of an error's message. */
export function withRule(place: string, error: unknown, hint?: string): unknown {
  if (!isOrdinary(error)) return error;
  const data = { ...error.toJSON(), message: `${place}: ${error.message}`, hint: hint ?? error.hint };
  return TableferryError.fromJSON(data, error.cause);
}

/** The job's tables that a rule starts from. */
export function startingTables({ table }: SubsetRule, nodes: ReadonlyMap<string, Node>, finder: Finder) {
  const found = finder.find(table).flatMap((id) => nodes.get(tableKey(id)) ?? []);
  if (found.length > 0) return found;
  throw new TableferryError("TABLE_NOT_FOUND", `${table} isn't among the job's tables`, {
    hint: "Add it to them. For a partition, name the table that it is a part of.",
  });
}

/** The links that a rule declares: one for each table and column that its left side matches. */
export function declaredLinks<Table extends Linkable>(rule: LinkRule, nodes: readonly Table[], dialect: Dialect) {
  const children = matchColumns(rule.from, nodes, dialect);
  const parents = matchColumns(rule.to, nodes, dialect);
  const [parent] = parents as [Matched<Table>];
  if (parents.length > 1) {
    const names = parents.map(({ node, columns }) => `${node.source.label}.${columns}`);
    throw new TableferryError("AMBIGUOUS_NAME", `${rule.to} could be ${listSome(names, 5)}`, { hint: "Name one." });
  }
  if (children[0]?.columns.length !== parent.columns.length) {
    throw invalidJob("its sides have different numbers of columns", "Write it as lines.shop,sale=sales.shop,id.");
  }
  const others = children.filter(({ node, columns }) => node !== parent.node || `${columns}` !== `${parent.columns}`);
  if (others.length === 0) throw invalidJob("it links a column only with itself", "Name the column that refers to it.");
  return others.map(({ node, columns }) => ({
    child: node,
    parent: parent.node,
    columns,
    referencedColumns: parent.columns,
    hasOneParent: false,
    place: placeOfLink(rule),
  }));
}

type Linkable = Pick<Node, "schema"> & { source: { label: string } };

interface Matched<Table> {
  node: Table;
  columns: string[];
}

/** Matches `table.column`, or for a composite key `table.first,second`. Throws if nothing does. */
function matchColumns<Table extends Linkable>(
  text: string,
  nodes: readonly Table[],
  dialect: Dialect,
): Matched<Table>[] {
  const matchers = (text.match(LIST_ITEM) ?? []).map((item) => columnMatcher(dialect, item.trim()));
  const found = nodes.flatMap((node) => {
    const { id, columns } = node.schema;
    const lists = matchers.map((matches) => columns.map(({ name }) => name).filter((name) => matches(id, name)));
    if (lists.length === 1) return lists.flat().map((name) => ({ node, columns: [name] }));
    return lists.length > 1 && lists.every((names) => names.length === 1) ? [{ node, columns: lists.flat() }] : [];
  });
  if (found.length > 0) return found;
  throw new TableferryError("COLUMN_NOT_FOUND", `${text} matches no column of the job's tables`, {
    hint: "Write the column that refers first, as in orders.customer_id=customers.id.",
  });
}
