import { tableKey } from "@tableferry/sdk";
import { connected, stronglyConnected } from "../../plan/target/graph.js";
import type { TableReplica } from "./table-replica.js";

/** Groups tables that are merged, or that foreign keys or cascades connect, and orders all with parents first. */
export function linkedGroups(replicas: readonly TableReplica[]) {
  const byId = new Map(replicas.map((replica) => [tableKey(replica.target.id), replica]));
  const bySource = new Map(replicas.map((replica) => [tableKey(replica.source.id), replica]));
  const parents = ({ targetKeys, source, mergedWith }: TableReplica) => [
    ...mergedWith.filter((sibling) => bySource.has(tableKey(sibling.source.id))),
    ...targetKeys.flatMap((key) => byId.get(tableKey(key.references)) ?? []),
    ...(source.cascades ?? []).flatMap((key) => bySource.get(tableKey(key.references)) ?? []),
  ];
  return { groups: connected(replicas, parents), parentsFirst: stronglyConnected(replicas, parents).flat() };
}

/** Spreads tables over at most `most` writers. Linked tables share a writer, so that they commit together. */
export function assignWriters(replicas: readonly TableReplica[], most: number): TableReplica[][] {
  const { groups, parentsFirst } = linkedGroups(replicas);
  for (const [rank, replica] of parentsFirst.entries()) replica.rank = rank;
  const shares = Array.from({ length: Math.min(most, groups.length) }, (): TableReplica[] => []);
  for (const group of groups.sort((a, b) => b.length - a.length)) {
    shares.reduce((least, share) => (share.length < least.length ? share : least)).push(...group);
  }
  return shares;
}
