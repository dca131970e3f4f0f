import type { Column, Ddl, TableId, TargetLimits } from "@tableferry/sdk";
import type { TargetConfig } from "../job/job.js";

/** Truncates a name to the target's length limit, less `spare`. */
export function fitName(name: string, limits: Pick<TargetLimits, "nameLength">, spare = 0): string {
  const { max = Infinity, unit } = limits.nameLength ?? {};
  // A name never has more characters than bytes.
  if (Buffer.byteLength(name) <= max - spare) return name;
  const characters = [...name];
  const length = () => (unit === "bytes" ? Buffer.byteLength(characters.join("")) : characters.length);
  while (length() > max - spare) characters.pop();
  return characters.join("");
}

/** How a target spells and compares the names of columns and indexes. By default, names stay as they are. */
export class TargetNames {
  /** The answers of `fromSource`, which planning asks many times for each column. */
  readonly #known = new Map<string, string>();

  constructor(
    private readonly letterCase: TargetConfig["names"] = "keep",
    private readonly limits: Partial<TargetLimits> = {},
  ) {}

  inCase(name: string): string {
    if (this.letterCase === "keep") return name;
    return this.letterCase === "lower" ? name.toLowerCase() : name.toUpperCase();
  }

  /** What a source's column or index is called in the target. */
  fromSource(name: string): string {
    const known = this.#known.get(name);
    if (known !== undefined) return known;
    const fitted = fitName(this.inCase(name), this.limits) + (this.isReserved(name) ? "_" : "");
    this.#known.set(name, fitted);
    return fitted;
  }

  /** Whether the target keeps the name of this source column for its own use. */
  isReserved(name: string): boolean {
    const key = this.key(this.inCase(name));
    return this.limits.reservedColumnNames?.some((each) => this.key(each) === key) === true;
  }

  /** A column name as a Map key: equal for names that the target treats as the same. */
  key(name: string): string {
    return this.limits.columnNamesIgnoreCase ? name.toLowerCase() : name;
  }

  keyOfSource(name: string): string {
    return this.key(this.fromSource(name));
  }

  /** The target's column for a source column's name. */
  find(columns: readonly Column[], sourceName: string): Column | undefined {
    const wanted = this.keyOfSource(sourceName);
    return columns.find((column) => this.key(column.name) === wanted);
  }
}

/** Where a table goes whose name says nothing of its place. */
export function defaultNamespace({ location, limits }: Pick<Ddl, "location" | "limits">): Omit<TableId, "name"> {
  if (!limits.namespace) return {};
  const { database, searchPath } = location;
  return limits.namespace === "schema" ? { database, schema: searchPath?.[0] } : { database };
}
