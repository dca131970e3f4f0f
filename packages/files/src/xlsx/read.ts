// Load this module with import(), so that other formats don't pay for its libraries.
import { CellReader, errorAt } from "@tableferry/changelog/internal";
import { BatchBuilder, type BatchSchema, type Column, type RowBatch, TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { findTableStart, namesOf, numberedNames, SAMPLE_RECORDS, type SampledRecord } from "../source/header.js";
import { ColumnProfile } from "../source/infer-types.js";
import { type InputFile, textColumn } from "../source/input-file.js";
import { fieldReader } from "../source/nested-text.js";
import { warnOfEmptyRows, warnOfTotals } from "../source/odd-rows.js";
import type { Cell } from "./numbers.js";
import { columnLetters, hasValues, rowsOf, type SheetRow } from "./rows.js";
import { type Sheet, Workbook } from "./workbook.js";

/** Where a table lies in its sheet. */
interface Layout {
  names: string[];
  firstRow: number;
  firstColumn: number;
}

/** The names of the sheets that are tables: the one that the option `sheet` picks, or else all that have a value. */
export async function sheetNames(input: InputFile): Promise<string[]> {
  const { file, options, signal, warn } = input;
  const workbook = await Workbook.open(file, options, signal);
  if (options.sheet !== undefined) return [(await pickSheet(workbook, input)).name];
  const names = [];
  for (const sheet of workbook.sheets) {
    if (await hasValues(sheet, file.label)) names.push(sheet.name);
    else warn(`${file.label}: the sheet ${sheet.name} is empty, so it is no table.`);
  }
  return names;
}

export async function sheetColumns(input: InputFile): Promise<Column[]> {
  return (await SheetTable.open(input)).layout.names.map(textColumn);
}

/** Types the columns by all their cells. One that has both numbers and text is text. */
export async function typeColumns(inputs: readonly InputFile[], columns: Column[]) {
  const profiles = columns.map(() => new ColumnProfile());
  let count = 0;
  for (const input of inputs) {
    for await (const rows of (await SheetTable.open(input)).rows(columns)) {
      count += rows.length;
      for (const { cells } of rows) {
        for (const [at, cell] of cells.entries()) if (cell) profiles[at]?.note(cell.kind, cell.text);
      }
    }
  }
  const typed = columns.map(({ name }, at) => (profiles[at] as ColumnProfile).column(name, inputs[0]));
  return { columns: typed, rows: count };
}

export async function* readSheet(input: InputFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const table = await SheetTable.open(input);
  const builder = new BatchBuilder(schema);
  const readers = schema.columns.map((column) => cellReader(column, table.input));
  for await (const rows of table.rows(schema.columns)) {
    for (const { cells, number } of rows) {
      for (const [at, read] of readers.entries()) builder.add(cells[at] ? read(cells[at], number) : null);
      builder.endRow();
      if (builder.full) yield builder.take();
    }
  }
  if (builder.rowCount > 0) yield builder.finish();
}

function cellReader(column: Column, input: InputFile): (cell: Cell, row: number) => string | Uint8Array | null {
  // SeaTunnel keeps a nested row in one cell, with the delimiter between its fields.
  const separators = column.nativeType.startsWith("{") ? (input.options.delimiter ?? "\x01") : "";
  const ofText = fieldReader(column, input, separators);
  const ofValue = CellReader.of(column, input);
  return ({ kind, text }, row) => {
    if (!ofText || !ofValue) return text;
    // A number has a decimal point, whatever the options say of text.
    const isText = kind === "text" || column.type.kind === "bytes";
    return isText ? ofText.read(text, row) : ofValue.settle(ofValue.parse(text), text, row);
  };
}

/** Without the option `sheet`, it is the first that has a value. */
async function pickSheet({ sheets }: Workbook, { file, options }: InputFile): Promise<Sheet> {
  if (options.sheet === undefined) for (const sheet of sheets) if (await hasValues(sheet, file.label)) return sheet;
  const { sheet: wanted = "[1]" } = options;
  // No sheet's name may have brackets.
  const position = /^\[(\d+)\]$/.exec(wanted)?.[1];
  const named = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const sheet = position ? sheets[Number(position) - 1] : named;
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => name);
  throw new TableferryError("TABLE_NOT_FOUND", `${file.label} has no sheet ${wanted}`, {
    hint: didYouMean(wanted, names, `Its sheets are ${names.join(", ")}.`),
  });
}

class SheetTable {
  private constructor(
    readonly input: InputFile,
    readonly layout: Layout,
    private readonly allRows: () => AsyncIterable<SheetRow[]>,
  ) {}

  static async open(given: InputFile): Promise<SheetTable> {
    const workbook = await Workbook.open(given.file, given.options, given.signal);
    const sheet = await pickSheet(workbook, given);
    const input = { ...given, file: { ...given.file, label: `${given.file.label}, sheet ${sheet.name}`, unit: "row" } };
    const allRows = () => rowsOf(workbook, sheet, input);
    return new SheetTable(input, layoutOf(await sample(allRows(), input), input), allRows);
  }

  /** The rows below the header, each with the cells of these columns. */
  async *rows(columns: readonly Column[]): AsyncGenerator<SheetRow[]> {
    const { names, firstRow, firstColumn } = this.layout;
    const { nulls, keepEmptyRows } = this.input.options;
    const places = columns.map(({ name }) => firstColumn + names.indexOf(name));
    const unlessNull = (cell?: Cell) => (cell?.kind === "text" && nulls?.includes(cell.text) ? undefined : cell);
    let expected = firstRow;
    let firstCell = "";
    let skipped: { count: number; line: number } | undefined;
    for await (const group of this.allRows()) {
      const rows: SheetRow[] = [];
      for (const row of group.filter(({ number }) => number >= firstRow)) {
        this.#checkWidth(row);
        for (; keepEmptyRows && expected < row.number; expected++) rows.push({ number: expected, cells: [] });
        if (expected < row.number) {
          skipped ??= { count: 0, line: expected };
          skipped.count += row.number - expected;
        }
        expected = row.number + 1;
        firstCell = row.cells[firstColumn]?.text ?? "";
        rows.push({ number: row.number, cells: places.map((place) => unlessNull(row.cells[place])) });
      }
      yield rows;
    }
    warnOfTotals(firstCell, expected - 1, this.input);
    if (skipped) warnOfEmptyRows(skipped, this.input);
  }

  #checkWidth({ cells, number }: SheetRow): void {
    const { names, firstColumn } = this.layout;
    const end = firstColumn + names.length;
    if (firstColumn === 0 && cells.length <= end) return;
    const outside = cells.findIndex((cell, at) => cell?.text.trim() && (at < firstColumn || at >= end));
    if (outside < 0) return;
    const hint =
      "Give that column a name in the header, or clear the cell. If the header is further down, set skip_rows.";
    throw errorAt(this.input.file, number, `the cell ${columnLetters(outside)}${number} is outside the table`, hint);
  }
}

/** The first rows as records of one width, with an empty record wherever rows are missing. */
async function sample(groups: AsyncIterable<SheetRow[]>, { options }: InputFile): Promise<SampledRecord[]> {
  const rows: SheetRow[] = [];
  for await (const group of groups) {
    for (const row of group) if (row.number > (options.skipRows ?? 0) && rows.length < SAMPLE_RECORDS) rows.push(row);
    if (rows.length === SAMPLE_RECORDS) break;
  }
  const length = Math.max(0, ...rows.map(({ cells }) => cells.length));
  const recordOf = ({ number, cells }: SheetRow): SampledRecord => {
    const fields = Array.from({ length }, (_, at) => cells[at]?.text ?? "");
    return {
      line: number,
      fields,
      filled: fields.filter((field) => field.trim()).length,
      faulty: false,
      padded: false,
    };
  };
  return rows.flatMap((row, at) => {
    const followsGap = at > 0 && rows[at - 1]?.number !== row.number - 1;
    return followsGap ? [recordOf({ number: row.number - 1, cells: [] }), recordOf(row)] : recordOf(row);
  });
}

const firstFilled = (records: SampledRecord[]) =>
  Math.min(
    ...records.filter(({ filled }) => filled > 0).map(({ fields }) => fields.findIndex((field) => field.trim())),
  );
const from = (column: number) => (record: SampledRecord) => ({ ...record, fields: record.fields.slice(column) });

function layoutOf(records: SampledRecord[], input: InputFile): Layout {
  const { header, skipRows, schema } = input.options;
  if (header === false && schema) {
    const names = numberedNames(records[0] ?? { line: 1, fields: [] }, input, true);
    return { names, firstRow: (skipRows ?? 0) + 1, firstColumn: 0 };
  }
  // A table may start in any column, and its title in another.
  const margin = firstFilled(records);
  const start = findTableStart(records.map(from(margin)), skipRows === undefined && header !== false);
  if (!start) {
    throw new TableferryError("BAD_VALUE", `${input.file.label} is empty`, {
      hint: "Check the options sheet and skip_rows.",
    });
  }
  const indent = firstFilled([start.first, ...start.rest]);
  const first = from(indent)(start.first);
  const firstColumn = margin + indent;
  if (header === false) return { names: numberedNames(first, input), firstRow: first.line, firstColumn };
  const names = namesOf({ ...start, first, rest: start.rest.map(from(indent)) }, input);
  return { names, firstRow: first.line + 1, firstColumn };
}
