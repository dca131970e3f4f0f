import { BatchBuilder } from "@tableferry/sdk";
import { Undecodable } from "../source/decode-text.js";
import { SAMPLE_RECORDS, type SampledRecord } from "../source/header.js";
import { type InputFile, withLineNumber } from "../source/input-file.js";
import { CsvRecords, type CsvSyntax, MOST_FIELDS } from "./read-records.js";

const SAMPLE_BYTES = 4 << 20;

/** Parses the file's first records with each syntax. Errors in them are left for the actual read to report. */
export async function sample(input: InputFile, syntaxes: readonly CsvSyntax[]): Promise<SampledRecord[][]> {
  const tries = syntaxes.map((syntax) => ({
    records: new CsvRecords(syntax, new BatchBuilder({ table: { name: "" }, columns: [] })),
    found: [] as SampledRecord[],
  }));
  const keep = ({ records, found }: (typeof tries)[number]) => {
    if (records.out.length === records.start && found.at(-1)?.filled === 0) return;
    const fields = Array.from({ length: Math.min(records.count, MOST_FIELDS) }, (_, at) => records.text(at));
    const filled = fields.filter((field) => field.trim() !== "").length;
    const spaced = fields.slice(1).filter((_, at) => !records.quoted[at + 1]);
    const padded = (spaced.length > 0 || records.spacedQuote) && spaced.every((field) => field.startsWith(" "));
    // Keep only the first of consecutive empty records.
    if (filled > 0 || found.at(-1)?.filled !== 0)
      found.push({ line: records.firstLine, fields, filled, faulty: records.fault !== undefined, padded });
  };
  const isShort = ({ records, found }: (typeof tries)[number]) =>
    found.length < SAMPLE_RECORDS && records.out.length + records.count < SAMPLE_BYTES;
  try {
    for await (const chunk of input.text()) {
      for (const each of tries.filter(isShort)) {
        each.records.feed(chunk);
        while (each.found.length < SAMPLE_RECORDS && each.records.next()) keep(each);
      }
      if (!tries.some(isShort)) break;
    }
  } catch (error) {
    const [{ records, found }] = tries as [(typeof tries)[number]];
    if (!(error instanceof Undecodable) || found.length === 0) throw withLineNumber(error, input, records.line);
    return tries.map((each) => each.found);
  }
  for (const each of tries) if ((isShort(each) || each.found.length === 0) && each.records.finish()) keep(each);
  return tries.map(({ found }) => found);
}
