import type { Stage } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { quote } from "../syntax.js";

/** A smaller stage doesn't repay the round trip. */
const LEAST_ROWS = 10_000;
/** In a wider range, most of the target's rows might not be staged. */
const MOST_KEYS_PER_ROW = 3n;

/**
 * A condition on the target `t` for the range of the staged keys, if they are integers that fill much of it. The server
 * then walks that part of the index once, and doesn't descend it for each row.
 */
export async function denseRange(client: PostgresClient, { id, schema, rows }: Stage): Promise<string[]> {
  const [key, ...otherKeys] = schema.columns.filter(({ name }) => schema.key?.includes(name));
  const isInteger = key !== undefined && ["smallint", "integer", "bigint"].includes(key.nativeType);
  if (rows < LEAST_ROWS || !isInteger || otherKeys.length > 0) return [];
  const name = quote.name(key.name);
  const [{ low, high } = {}] = await client.query(
    `SELECT min(${name}) AS low, max(${name}) AS high FROM ${quote.table(id)}`,
  );
  if (!low || !high || BigInt(high) - BigInt(low) > MOST_KEYS_PER_ROW * BigInt(rows)) return [];
  return [`t.${name} BETWEEN ${quote.literal(low)} AND ${quote.literal(high)}`];
}
