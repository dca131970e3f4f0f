// Reads the rows that were found to differ: first with their values, and later again.
import type { Column, ReadRequest } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { replacesValues } from "../../job/job.js";
import { mappedColumns } from "../../job/plan-format.js";
import { untouchedOrigin } from "../../job/shape/format.js";
import { DifferenceCounter } from "../difference-counter.js";
import { compareHashes } from "../find-differences.js";
import { addToKeyFilter, type Keeping, newKeyFilter } from "../kept-rows.js";
import { COUNT, KEY_HIGH } from "../row-counts.js";
import type { Hash, ScanTask } from "../scan-rows.js";
import { type Scanner, scanTasks } from "../scanner.js";
import type { TableCheck, TableRead } from "../verify-plan.js";
import type { RepairedTable } from "./repaired-table.js";
import { WrongRows } from "./wrong-rows.js";

/** Past this many keys, reading the table is about as quick as looking them up. */
const MOST_LOOKUPS = 20_000;
const KEYS_PER_LOOKUP = 1000;

interface Key {
  hash: Hash;
  values: (string | null)[];
}

export class Suspects {
  private constructor(
    private readonly keeping: Keeping,
    /** As they were at first. */
    readonly rows: WrongRows,
    private readonly context: Context,
  ) {}

  /** Reads the values of the rows in the uneven buckets, or only of those with the wrong keys if these are known. */
  static async read(
    table: RepairedTable,
    buckets: Keeping,
    keys: WrongKeys | undefined,
    scanner: Scanner,
    context: Context,
  ): Promise<Suspects> {
    const { check } = table;
    const keeping = { ...buckets, keyFilter: keys?.filter, withValues: true };
    const tasks = keys?.isEmpty ? [] : scanTasks(check, { kind: "keep", ...keeping });
    const rows = await WrongRows.gather(table, tasks, scanner, context);
    if (keys && check.allowExtra) rows.differences.extra = keys.counter.counts.extra;
    return new Suspects(keeping, rows, context);
  }

  /** Whether they are few, and each is the only row with its key. */
  get #areKnownByKey(): boolean {
    const { rows } = this;
    const areAlone = rows.count("deleteAlike") === 0 && rows.count("update") === rows.differences.changed;
    return rows.table.isKeyUnique && areAlone && rows.count("insert", "update", "delete") <= MOST_LOOKUPS;
  }

  /** Asked before they are written, since afterwards a row that a lookup misses would seem to have been deleted. */
  async canBeLookedUp(scanner: Scanner): Promise<boolean> {
    const { rows } = this;
    if (!this.#areKnownByKey) return false;
    if (rows.count("delete") === 0) return true;
    const lookups = this.#tasksByKey().filter(({ side, read }) => side === "target" && read.among);
    if (lookups.length === 0) return true;
    const found = await WrongRows.gather(rows.table, lookups, scanner, this.context);
    return found.rowsRead("target") === rows.count("delete", "outdated");
  }

  /** How they differ now. */
  readAgain(scanner: Scanner): Promise<WrongRows> {
    const { table } = this.rows;
    const tasks = this.#areKnownByKey ? this.#tasksByKey() : scanTasks(table.check, { kind: "keep", ...this.keeping });
    return WrongRows.gather(table, tasks, scanner, this.context);
  }

  #tasksByKey(): ScanTask[] {
    const { check, key } = this.rows.table;
    const keys = new Map<string, Key>();
    for (const { batch, keyOf } of this.rows.hashedBatches(["insert", "update", "delete"], { columns: key })) {
      for (let row = 0; row < batch.rowCount; row++) {
        keys.set(String(keyOf(row)), { hash: keyOf(row), values: key.map((_, at) => batch.text(row, at)) });
      }
    }
    const all = [...keys.values()];
    // A source may give more rows than it was asked for, so each task keeps only those of its own keys.
    const tasksFor = (read: TableRead, some: readonly Key[]) => {
      const hashes = Int32Array.from(some.flatMap(({ hash }) => hash));
      const goal = { ...this.keeping, roundOf: new Int32Array(1), rounds: 1, keys: hashes };
      return scanTasks({ ...check, reads: [read] }, { kind: "keep", ...goal });
    };

    return check.reads.flatMap((read) => {
      const columns = key.map((_, at) => {
        const column = lookupColumn(read, at);
        return column && all.every(({ values }) => isPlainValue(values[at] ?? null, column)) ? column : undefined;
      });
      if (!columns[0]) return tasksFor(read, all);
      return Array.from({ length: Math.ceil(all.length / KEYS_PER_LOOKUP) }, (_, part) => {
        const some = all.slice(part * KEYS_PER_LOOKUP, (part + 1) * KEYS_PER_LOOKUP);
        const among: ReadRequest["among"] = columns.flatMap((column, at) =>
          column ? { column, values: [...new Set(some.map(({ values }) => values[at] as string))] } : [],
        );
        return tasksFor({ ...read, read: { ...read.read, among }, splits: [{ kind: "all" }] }, some);
      }).flat();
    });
  }
}

/** What a pass for hashes has found. */
export interface WrongKeys {
  /** It passes the keys whose rows need writing, and by chance a few more. */
  filter: Uint8Array;
  isEmpty: boolean;
  counter: DifferenceCounter;
}

export async function findWrongKeys(check: TableCheck, keeping: Keeping, scanner: Scanner, context: Context) {
  const found: WrongKeys = { filter: newKeyFilter(), isEmpty: true, counter: new DifferenceCounter(check.allowExtra) };
  await compareHashes(check, keeping, scanner, context, (rows, keys) => {
    found.counter.addRound(rows, keys);
    rows.forEach((at) => {
      const count = rows.words[at + COUNT] as number;
      if (count === 0 || (count < 0 && check.allowExtra)) return;
      addToKeyFilter(found.filter, rows.words[at + KEY_HIGH] as number);
      found.isEmpty = false;
    });
  });
  return found;
}

/** The side's own column for a column of the key, if its stored values are certain to be the ones that are compared. */
function lookupColumn({ read, mapping, places, described }: TableRead, keyColumn: number): Column | undefined {
  const place = places[keyColumn] as number;
  const compared = (mapping?.write ?? read).columns[place];
  if (!compared || read.subset || mapping?.shape?.transform !== undefined) return undefined;
  if (mapping && replacesValues(mapping.onBadValue[place] ?? "fail")) return undefined;
  const shaped = (mapping ? (mappedColumns(mapping)[place] as Column) : compared).name;
  const name = mapping?.shape ? untouchedOrigin(mapping.shape, shaped) : shaped;
  const own = described.find((column) => column.name === name);
  if (!own || own.type.kind !== compared.type.kind) return undefined;
  // Where types aren't enforced, a value may be stored as another type that prints alike.
  const isEnforced = !own.unchecked || (own.identity && own.type.kind === "integer");
  const pads = [own, compared].some(({ type }) => type.kind === "text" && type.fixed);
  return isEnforced && !pads && !own.untyped ? own : undefined;
}

/** Whether any server takes the value as a literal for this column, and finds the row by it. */
function isPlainValue(value: string | null, { type }: Column): boolean {
  if (value === null) return false;
  if (type.kind === "integer") return /^-?\d+$/.test(value);
  if (type.kind === "uuid") return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(value);
  if (type.kind !== "text" || type.malformed || type.charset || type.convertsNumerals) return false;
  return type.characters === undefined ? !/[\p{Cc}\uFFFD]/u.test(value) : /^[ -~]*$/.test(value);
}
