import type { Column } from "@tableferry/sdk";
import type { InputFile } from "../source/input-file.js";

const BACKSLASH = 92;
const DUMP_NULL = "\\N";

/** Tells which fields of one column are NULL. */
export class NullSpellings {
  readonly #spellings: Buffer[];
  readonly #longest: number;
  /** In text, quotes or an escape make a field literal. A number can't be the word NA in any case. */
  readonly #isText: boolean;
  /** What would show that the file is a database's dump, and needs another option. */
  #watched: "null" | "escape" | undefined;

  constructor(
    private readonly column: Column,
    private readonly input: InputFile,
  ) {
    const { manifest, options } = input;
    const spellings = manifest ? [manifest.nullText ?? ""] : (options.nulls ?? [""]);
    // Text files have no other way to write the empty text of a column that takes no NULL.
    const hasNone =
      manifest?.format === "text" && !manifest.table.columns.find(({ name }) => name === column.name)?.nullable;
    this.#spellings = hasNone ? [] : spellings.map((text) => Buffer.from(text));
    this.#longest = Math.max(DUMP_NULL.length, ...this.#spellings.map(({ length }) => length));
    this.#isText = ["text", "enum", "other", "json", "bytes", "bits"].includes(column.type.kind);
    if (manifest) return;
    if (!options.nulls) this.#watched = "null";
    else if (options.nulls.includes(DUMP_NULL) && options.escape === undefined) this.#watched = "escape";
  }

  match(data: Buffer, start: number, end: number, quoted: boolean, line: number): boolean {
    const length = end - start;
    if (length <= this.#longest && !(quoted && (this.#isText || length === 0))) {
      for (const spelling of this.#spellings) {
        if (spelling.length === length && (length === 0 || spelling.compare(data, start, end) === 0)) return true;
      }
      if (this.#watched === "null" && length === 2 && data[start] === BACKSLASH && data[start + 1] === 78)
        this.#warn(line, `${DUMP_NULL}, which is read as text. If it means NULL, add ?null=${DUMP_NULL}`);
    }
    if (this.#watched === "escape" && data.subarray(start, end).includes(BACKSLASH))
      this.#warn(line, "a backslash, which is read as it is. For a database's dump, add quote=none&escape=\\");
    return false;
  }

  #warn(line: number, what: string): void {
    this.input.warn(`${this.input.file.label}, line ${line}: ${this.column.name} holds ${what} to the URL.`);
    this.#watched = undefined;
  }
}
