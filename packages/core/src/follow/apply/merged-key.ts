import { spellOption } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import { dropsRows, isAppendOnly, isComputed, outputsOf, type Shape } from "../../job/shape/format.js";
import type { TableReplica } from "./table-replica.js";

/**
 * The columns by which a merged table's changes find their rows. The log's key may be another table's too, so they are
 * those of the target's own key. It throws if a change could reach another table's row. Undefined for any other table.
 */
export function mergedKey(replica: TableReplica, shape: Shape | undefined, loggedKey: readonly string[] | undefined) {
  const { target, rules, checkpoint } = replica;
  if (!replica.sharesTarget || !loggedKey || isAppendOnly(shape)) return undefined;
  const outputs = shape ? outputsOf(shape) : [];
  const fromKey = outputs.filter(
    ({ sources, isVolatile }) => !isVolatile && sources.every((each) => loggedKey.includes(each)),
  );
  const known = shape ? fromKey.map(({ column }) => column.name) : loggedKey;
  const key = target.primaryKey?.map((name) =>
    known.find((each) => rules.names.find(target.columns, each)?.name === name),
  );

  const shard = spellOption("set", { "*.shard": "__table_name__" }, { quoted: true });
  const hint = `Add ${shard} and ${spellOption("primaryKey", ["shard", ...loggedKey])}, and run it with ${spellOption("restart")}.`;
  const refuse = (cause: string) =>
    notSupported(`it is merged into ${checkpoint.label}, ${cause}`, hint).about(checkpoint.source);
  if (!key?.every((name) => name !== undefined) || (!shape && key.length < loggedKey.length))
    throw refuse(`which has no primary key that is made of ${loggedKey.join(", ")} and constants`);
  // The copy's key shows only that the rows which were kept are distinct.
  if (shape && dropsRows(shape) && !key.some((name) => isComputed(shape, name)))
    throw refuse("and a row that its filter leaves out may have the key of another table's row");
  return key;
}
