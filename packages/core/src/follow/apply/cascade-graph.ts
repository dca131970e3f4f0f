import { type Column, type ForeignKey, groupBy, type Reference, tableKey } from "@tableferry/sdk";
import { isAppendOnly, isComputed, shapedName } from "../../job/shape/format.js";
import type { TableReplica } from "./table-replica.js";

/** One of the source's cascading foreign keys, with what it stands for in the target. */
export interface Link {
  key: ForeignKey;
  child: TableReplica;
  /** Undefined if the parent isn't followed. */
  parent?: TableReplica;
  /** The target's columns at each end. Undefined if the target lacks any of them. */
  columns?: Column[];
  parentColumns?: Column[];
  /** The target compares the key's text just as the source does. */
  collated: boolean;
  /** The source may take two spellings for one value, as with `US` and `us`, where the target doesn't. */
  sourceFoldsText: boolean;
  /** Its text is masked, which hides that two spellings are one value. */
  isMasked: boolean;
}

const overlap = (a: readonly string[], b: readonly string[]) =>
  a.some((name) => b.some((other) => other.toLowerCase() === name.toLowerCase()));

function targetColumns(replica: TableReplica, names: readonly string[]): Column[] | undefined {
  const { source, rules, checkpoint, shape } = replica;
  const columns = names.flatMap((name) => {
    const own = source.columns.find((column) => overlap([column.name], [name]))?.name;
    const shaped = own && shapedName(shape, own);
    const isLeftOut =
      own === undefined || (shape ? !shaped || isComputed(shape, shaped) : rules.isExcluded(own, source.columns));
    const isWritten = !isLeftOut && !checkpoint.unwritten.includes(shaped ?? "");
    return (isWritten && replica.targetColumn(own)) || [];
  });
  return columns.length === names.length ? columns : undefined;
}

export function referenceOf({ child, parent, columns, parentColumns, collated }: Link): Reference | undefined {
  if (!parent || !columns || !parentColumns) return undefined;
  const names = parentColumns.map(({ name }) => name);
  return { table: child.target, columns, parent: parent.target, parentColumns: names, collated };
}

/** The source's cascades between some tables, as their schemas are now. It does no I/O. */
export class CascadeGraph {
  readonly links: Link[];
  readonly #byParent: Map<TableReplica | undefined, Link[]>;
  readonly #byChild: Map<TableReplica, Link[]>;

  constructor(all: readonly TableReplica[]) {
    const replicas = all.filter(({ checkpoint, shape }) => checkpoint.end?.kind !== "dropped" && !isAppendOnly(shape));
    const bySource = new Map(replicas.map((replica) => [tableKey(replica.source.id), replica]));
    this.links = replicas.flatMap((child) =>
      (child.source.cascades ?? []).map((key): Link => {
        const parent = bySource.get(tableKey(key.references));
        const texts = child.source.columns.filter(
          ({ name, type }) => type.kind === "text" && key.columns.includes(name),
        );
        const inTarget = ({ name }: Column) => child.targetColumn(name);
        const isMasked = texts.some(({ name }) => child.shapes?.isMasked(name));
        const collated = !isMasked && texts.every((column) => inTarget(column)?.collation === column.collation);
        const sourceFoldsText =
          !collated && texts.some((column) => /^(text|bytes)$/.test(inTarget(column)?.type.kind ?? ""));
        const columns = targetColumns(child, key.columns);
        const parentColumns = parent && targetColumns(parent, key.referencedColumns);
        return { key, child, parent, columns, parentColumns, collated, sourceFoldsText, isMasked };
      }),
    );
    this.#byParent = groupBy(this.links, ({ parent }) => parent);
    this.#byChild = groupBy(this.links, ({ child }) => child);
  }

  from(child: TableReplica): Link[] {
    return this.#byChild.get(child) ?? [];
  }

  to(parent: TableReplica): Link[] {
    return this.#byParent.get(parent) ?? [];
  }

  /** The link, and every link that its cascade may go on through. */
  reach(link: Link): Link[] {
    const reached = new Set([link]);
    for (const { child } of reached) for (const lower of this.to(child)) reached.add(lower);
    return [...reached];
  }

  /** Whether the link's delete sets columns to NULL that another key uses, so that the order of cascades matters. */
  nullsOtherKeys(link: Link): boolean {
    const { key, child } = link;
    if (key.onDelete !== "SET NULL") return false;
    const own = this.from(child).flatMap((other) => (other === link ? [] : other.key.columns));
    return overlap(key.columns, [...own, ...this.to(child).flatMap((lower) => lower.key.referencedColumns)]);
  }
}
