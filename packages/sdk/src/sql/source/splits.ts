import type { ReadRequest } from "../../contracts/read-request.js";
import type { SplitSupport, TableSize } from "../../contracts/source.js";
import { fieldOf, type SqlClient, type TextRow } from "../connection/client.js";
import { evaluateEach } from "../connection/evaluate-each.js";
import type { SqlSourceDefinition } from "../definition.js";
import { limit, quoting } from "../syntax/syntax.js";
import { Select } from "./select.js";

/** Enough samples to keep a split within a third of its intended size. */
const SAMPLES_PER_SPLIT = 100;

export function sqlSplits<Client extends SqlClient>(
  { syntax, catalog, physical }: SqlSourceDefinition<Client>,
  client: Client,
): SplitSupport {
  const quote = quoting(syntax);
  const keyOf = (row: TextRow, request: ReadRequest) =>
    (request.splitKey ?? []).map((_, at) => fieldOf(row, `_tf${at}`) ?? "");

  /**
   * Finds boundaries by skipping `rows` keys at a time. Each query asks for a key greater than the last, so the result
   * rises however the server sorts.
   */
  async function walk(request: ReadRequest, rows: number, most: number): Promise<string[][]> {
    const select = new Select(syntax, request);
    const names = select.keyNames.join(", ");
    const found: string[][] = [];
    while (found.length <= most) {
      const last = found.at(-1);
      const conditions = [...select.conditions({ kind: "range" }), ...(last ? [select.compare(">", last)] : [])];
      const page = `SELECT ${names} ${select.from(conditions)} ORDER BY ${names} ${limit(syntax, 1, { offset: last ? rows - 1 : rows, ordered: true })}`;
      const [row] = await client.query(`SELECT ${select.keyTexts} FROM (${page}) ${quote.name("page")}`);
      const key = row && keyOf(row, request);
      if (!key || key.every((text, at) => text === last?.[at])) break;
      found.push(key);
    }
    return found;
  }

  const canSample = (rows: number) => syntax.random !== undefined && rows > 10 * SAMPLES_PER_SPLIT;

  /**
   * Finds boundaries by sorting the keys, or a sample of them, once. Without an index, `walk` would sort them for every
   * boundary.
   */
  async function sortOnce(request: ReadRequest, rows: number, most: number): Promise<string[][] | undefined> {
    const select = new Select(syntax, request);
    const names = select.keyNames.join(", ");
    const step = canSample(rows) ? SAMPLES_PER_SPLIT : rows;
    const sample = step < rows ? [`${syntax.random} < ${step / rows}`] : [];
    const from = select.from([...select.conditions({ kind: "range" }), ...sample]);
    const place = quote.name("_tfn");
    const remainder = syntax.modulo?.(place, String(step)) ?? `${place} % ${step}`;
    const falls = select.compareWith(
      "<",
      select.keyNames.map((name) => `LAG(${name}) OVER (ORDER BY ${place})`),
    );
    const found = await client.query(
      `SELECT ${select.keyTexts}, CASE WHEN ${falls} THEN 1 ELSE 0 END AS ${quote.name("falls")}
       FROM (SELECT ${names}, ROW_NUMBER() OVER (ORDER BY ${names}) - 1 AS ${place} ${from}) ${quote.name("numbered")}
       WHERE ${place} > 0 AND ${remainder} = 0 ORDER BY ${place} ${limit(syntax, most + 1, { ordered: true })}`,
    );
    // A server may sort long text by a prefix but compare all of it, so the boundaries may not rise. Give up if so.
    if (found.some((row) => fieldOf(row, "falls") === "1")) return undefined;
    const keys = found.map((row) => keyOf(row, request));
    return keys.filter((key, at) => key.some((text, i) => text !== keys[at - 1]?.[i]));
  }

  return {
    async estimate(requests, countUpTo) {
      const ids = requests.map((request) => request.table);
      const statistics = (await catalog.estimate?.(client, ids)) ?? [];
      const known = requests.map((request, at) => (request.query ? undefined : statistics[at]));
      const sizes = known.map((size): TableSize => ({ rows: size?.rows ?? 0, bytes: size?.bytes }));
      const unsure = [...requests.entries()].filter(([at, request]) => {
        const { rows = 0, isEmpty, isCurrent } = known[at] ?? {};
        return rows < countUpTo && !isEmpty && !(isCurrent && !new Select(syntax, request).isFiltered);
      });
      const counts = await evaluateEach(
        syntax,
        client,
        unsure.map(([, request]) => new Select(syntax, request).count(countUpTo)),
      );
      for (const [i, [at]] of unsure.entries()) {
        if (typeof counts[i] === "string") sizes[at] = { ...sizes[at], rows: Number(counts[i]) };
      }
      return sizes;
    },

    async bounds(request) {
      const select = new Select(syntax, request);
      const [name] = select.keyNames;
      const ends = ["MIN", "MAX"].map((end) => `(SELECT ${end}(${name}) ${select.from()})`);
      const [low, high] = await evaluateEach(syntax, client, ends);
      return typeof low === "string" && typeof high === "string" ? [low, high] : undefined;
    },

    async boundaries(request, rows, { indexed, limit: most }) {
      const sorted =
        !indexed || (syntax.heapTables && canSample(rows)) ? await sortOnce(request, rows, most) : undefined;
      return sorted ?? walk(request, rows, most);
    },

    physical: physical && {
      name: (request) => (request.query === undefined ? physical.name(request, client) : undefined),
      boundaries: (request, count) => physical.boundaries(client, request, count),
    },
  };
}
