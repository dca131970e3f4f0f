import { CellReader, errorAt } from "@tableferry/changelog/internal";
import { BatchBuilder, type BatchSchema, NULL_CELL, type RowBatch } from "@tableferry/sdk";
import { FORMULA } from "../manifest.js";
import { type InputFile, MAX_ROW_BYTES, withLineNumber } from "../source/input-file.js";
import { type FieldReader, fieldReader } from "../source/nested-text.js";
import { warnOfEmptyRows, warnOfTotals } from "../source/odd-rows.js";
import { NullSpellings } from "./null-spellings.js";
import { type CsvLayout, detectLayout } from "./read-layout.js";
import { CsvRecords } from "./read-records.js";

const APOSTROPHE = 39;
/** They separate the parts of a nested value, one for each level. */
const HIVE_SEPARATORS = "\x02\x03\x04\x05\x06\x07\x08";
const GUARDED = ["text", "enum", "other"];

/** Reads a CSV file's rows. The schema's columns are a subset of the file's, matched by name. */
export async function* readCsv(input: InputFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const layout = await detectLayout(input);
  const builder = new BatchBuilder(schema);
  const records = new CsvRecords(layout, builder);
  const rows = new CsvRows(input, layout, records);
  try {
    for await (const chunk of input.text()) {
      records.feed(chunk);
      while (records.next()) {
        rows.add();
        if (builder.full) yield builder.take();
      }
      if (records.pending > MAX_ROW_BYTES) throw tooLong(input, records);
    }
  } catch (error) {
    throw withLineNumber(error, input, records.line);
  }
  if (records.finish()) rows.add();
  rows.report();
  if (builder.rowCount > 0) yield builder.finish();
}

function tooLong({ file }: InputFile, { openQuote, firstLine }: CsvRecords) {
  const hint = openQuote ? "A quote opens on that line and may never close." : "Check the file's format.";
  return errorAt(file, openQuote ?? firstLine, "the row is larger than the limit of 256 MiB", hint, "LIMIT_EXCEEDED");
}

/** Turns records into the rows of their builder. */
class CsvRows {
  readonly #columns: { field: number; guarded: boolean; cell: FieldReader | undefined; nulls: NullSpellings }[];
  readonly #keepsEmpty: boolean;
  #atHeader: boolean;
  /** Where the first field of the last row lies. */
  readonly #last = { data: Buffer.alloc(0) as Buffer, start: 0, end: 0, line: 0 };
  #skipped: { count: number; line: number } | undefined;

  constructor(
    private readonly input: InputFile,
    private readonly layout: CsvLayout,
    private readonly records: CsvRecords,
  ) {
    const { file, manifest, options } = input;
    const fields = new Map(layout.names.map((name, at) => [name, at]));
    this.#atHeader = layout.header;
    const isText = (manifest?.format ?? options.format) === "text";
    this.#keepsEmpty = manifest !== undefined || (options.keepEmptyRows ?? (isText && layout.width > 1));
    this.#columns = records.out.schema.columns.map((column) => {
      const field = fields.get(column.name);
      if (field === undefined)
        throw errorAt(
          file,
          1,
          `there is no column ${column.name}`,
          "Give it the header of the table's other files.",
          "SCHEMA_MISMATCH",
        );
      const guarded = manifest?.spreadsheetSafe === true && GUARDED.includes(column.type.kind);
      const cell = isText
        ? fieldReader(column, input, HIVE_SEPARATORS)
        : CellReader.of(column, { ...input, hasNullOption: true }, layout.ambiguousPoints);
      return { field, guarded, cell, nulls: new NullSpellings(column, input) };
    });
  }

  add(): void {
    const { records } = this;
    const { out, starts, ends, quoted } = records;
    if (records.fault) throw this.#badQuote(records.fault);
    if (this.#atHeader || (records.isEmpty && this.#skips())) {
      this.#atHeader = false;
      out.length = records.start;
      return;
    }
    this.#checkWidth();
    for (const { field, guarded, cell, nulls } of this.#columns) {
      let start = starts[field] as number;
      const end = ends[field] as number;
      if (guarded && start < end && out.data[start] === APOSTROPHE && FORMULA.test(records.text(field))) start++;
      if (nulls.match(out.data, start, end, quoted[field] as boolean, records.firstLine)) out.mark(NULL_CELL, 0);
      else if (!cell || cell.isCanonical(out.data, start, end)) out.mark(start, end);
      else out.add(cell.read(records.text(field), records.firstLine));
    }
    out.endRow();
    this.#last.data = out.data;
    this.#last.start = starts[0] as number;
    this.#last.end = ends[0] as number;
    this.#last.line = records.firstLine;
  }

  /** Call this before the builder's last batch is taken. */
  report(): void {
    const { data, start, end, line: lastLine } = this.#last;
    if (data === this.records.out.data && !this.input.manifest)
      warnOfTotals(data.toString("utf8", start, end), lastLine, this.input);
    if (this.#skipped) warnOfEmptyRows(this.#skipped, this.input);
  }

  #skips(): boolean {
    // Only an empty record of the table's width could be meant as a row.
    if (this.records.count !== this.layout.width) return true;
    if (this.#keepsEmpty) return false;
    this.#skipped ??= { count: 0, line: this.records.firstLine };
    this.#skipped.count++;
    return true;
  }

  #checkWidth(): void {
    const { count, starts, ends, firstLine } = this.records;
    const { names, width, delimiter, header } = this.layout;
    let fits = count === width;
    for (let field = names.length; field < width && fits; field++) fits = starts[field] === ends[field];
    if (fits) return;
    const what = `the row has ${count} ${count === 1 ? "field" : "fields"}, and the ${header ? "header" : "first row"} has ${count === width ? names.length : width}`;
    const separator = delimiter === "\t" ? "a tab" : JSON.stringify(delimiter);
    const hint = `Correct the line: a value with ${separator} in it needs ${this.layout.quote === "" ? "an escape" : "quotes"}. If the file has another separator, set delimiter, and if its header is further down, skip_rows.`;
    throw errorAt(this.input.file, firstLine, what, hint);
  }

  #badQuote({ line, unclosed }: NonNullable<CsvRecords["fault"]>) {
    const { firstLine } = this.records;
    const what = unclosed
      ? "a quote opens and never closes"
      : `text follows a closing quote${firstLine < line ? `, in the row that starts on line ${firstLine}` : ""}`;
    return errorAt(
      this.input.file,
      line,
      what,
      'If a backslash escapes quotes, add ?escape=\\ to the URL, and if they are ordinary characters, ?quote=none. Otherwise write a quote inside quotes as "", or set delimiter.',
    );
  }
}
