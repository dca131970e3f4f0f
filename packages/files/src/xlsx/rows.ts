import { errorAt } from "@tableferry/changelog/internal";
import type { InputFile } from "../source/input-file.js";
import { type Cell, type NumberStyle, numberCell } from "./numbers.js";
import type { SharedStrings, Sheet, Workbook } from "./workbook.js";
import { type Attributes, parseInSteps, RichText, type XmlHandler } from "./xml.js";

const MOST_COLUMNS = 16_384;
const MOST_ROWS = 1_048_576;

/** A row that has a value. Its empty cells are holes. */
export interface SheetRow {
  number: number;
  cells: (Cell | undefined)[];
}

/** The letters of the column with this index. */
export const columnLetters = (index: number): string =>
  (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/** Yields a sheet's rows in groups. */
export async function* rowsOf(workbook: Workbook, sheet: Sheet, input: InputFile): AsyncGenerator<SheetRow[]> {
  const handler = new SheetHandler(input, await workbook.sharedStrings(), await workbook.styles(), workbook.from1904);
  for await (const _ of parseInSteps(sheet.part, input.file.label, handler)) yield handler.rows.splice(0);
}

/** Whether any cell has a value. This needs neither strings nor styles. */
export async function hasValues(sheet: Sheet, label: string): Promise<boolean> {
  let found = false;
  const open = (tag: string) => {
    found ||= tag === "v" || tag === "is" || tag === "f";
  };
  for await (const _ of parseInSteps(sheet.part, label, { open })) if (found) break;
  return found;
}

class SheetHandler implements XmlHandler {
  readonly rows: SheetRow[] = [];
  #row: SheetRow = { number: 0, cells: [] };
  #column = -1;
  #cell: Attributes | undefined;
  #hasFormula = false;
  readonly #value = new RichText();
  readonly #warned = new Set<string>();

  constructor(
    private readonly input: InputFile,
    private readonly strings: SharedStrings,
    private readonly styles: NumberStyle[],
    private readonly from1904: boolean,
  ) {}

  open(tag: string, attributes: () => Attributes): void {
    if (tag === "c") this.#startCell(attributes());
    else if (this.#cell) {
      this.#hasFormula ||= tag === "f";
      this.#value.open(tag);
    } else if (tag === "row") {
      this.#row = { number: Number(attributes().r ?? this.#row.number + 1), cells: [] };
      this.#column = -1;
      if (!(this.#row.number <= MOST_ROWS)) throw new Error("there are more rows than a sheet can have");
    } else if (tag === "mergeCell") this.#noteMerge(attributes().ref ?? "");
  }

  text(text: string): void {
    this.#value.text(text);
  }

  close(tag: string): void {
    if (tag === "c") {
      const cell = this.#valueOf(this.#cell ?? {}, this.#value.take());
      if (cell) this.#row.cells[this.#column] = cell;
      this.#cell = undefined;
    } else if (tag !== "row") this.#value.close(tag);
    else if (this.#row.cells.length > 0) this.rows.push(this.#row);
  }

  #startCell(attributes: Attributes): void {
    const { r: address = "" } = attributes;
    let column = 0;
    for (let at = 0; address.charCodeAt(at) >= 65; at++) column = 26 * column + (address.charCodeAt(at) & 31);
    this.#column = column > 0 ? column - 1 : this.#column + 1;
    if (this.#column >= MOST_COLUMNS) throw new Error(`row ${this.#row.number} has more columns than a sheet can`);
    this.#cell = attributes;
    this.#hasFormula = false;
  }

  #valueOf({ t: type = "n", s: style }: Attributes, stored: string): Cell | undefined {
    if (stored === "" && this.#hasFormula && type !== "str") {
      const hint = "Open the workbook in a spreadsheet and save it, which stores the results.";
      throw errorAt(this.input.file, this.#row.number, `the formula in ${this.#address} has no result`, hint);
    }
    if (stored === "") return undefined;
    if (type === "n") return numberCell(stored.trim(), this.styles[Number(style ?? 0)] ?? "number", this.from1904);
    if (type === "b") return { kind: "boolean", text: /^(1|true)$/i.test(stored) ? "true" : "false" };
    if (type === "d") return isoCell(stored);
    const text = type === "s" ? this.strings.at(Number(stored)) : stored;
    if (type === "e" && !this.input.options.nulls?.includes(text))
      this.#warnOnce(
        text,
        `${this.#address} holds the error ${text}, which is read as text. With ?null=${text} it is NULL.`,
      );
    return text === "" ? undefined : { kind: "text", text };
  }

  get #address(): string {
    return `${columnLetters(this.#column)}${this.#row.number}`;
  }

  /** Cells that are merged along one row are mostly titles. */
  #noteMerge(range: string): void {
    const [top, bottom] = range.match(/\d+/g) ?? [];
    if (top !== bottom)
      this.#warnOnce("merge", `${range} is merged, so only its first cell has the value. The others are NULL.`);
  }

  #warnOnce(subject: string, message: string): void {
    if (!this.#warned.has(subject)) this.input.warn(`${this.input.file.label}: ${message}`);
    this.#warned.add(subject);
  }
}

/** A date or a time in ISO 8601, which strict workbooks have in place of a number. */
function isoCell(stored: string): Cell {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)?T?(\d\d:\d\d:\d\d(?:\.\d{1,9})?)?Z?$/.exec(stored) ?? [];
  if (date) return time ? { kind: "timestamp", text: `${date} ${time}` } : { kind: "date", text: date };
  return time ? { kind: "time", text: time } : { kind: "text", text: stored };
}
