import type { Column } from "@tableferry/sdk";
import { ColumnProfile, textKinds } from "../source/infer-types.js";
import type { InputFile } from "../source/input-file.js";
import { readCsv } from "./read.js";
import { detectLayout } from "./read-layout.js";

/** Types these text columns by all their values. It stops early only once every column has turned out to be text. */
export async function inferColumns(inputs: readonly InputFile[], columns: Column[]): Promise<Column[]> {
  const profiles = columns.map(() => new ColumnProfile());
  const isOpen = ({ kind }: ColumnProfile) => kind !== "text";
  for (const input of inputs) {
    if (!profiles.some(isOpen)) break;
    const { ambiguousPoints } = await detectLayout(input);
    const kinds = columns.map(({ name }) => textKinds(input, name, ambiguousPoints));
    for await (const batch of readCsv(input, { table: { name: "" }, columns })) {
      for (const [at, profile] of profiles.entries()) {
        const kindOf = kinds[at] as (typeof kinds)[number];
        for (let row = 0; row < batch.rowCount && isOpen(profile); row++) {
          const text = batch.text(row, at) ?? "";
          profile.note(kindOf(text), text);
        }
      }
      if (!profiles.some(isOpen)) break;
    }
  }
  return columns.map(({ name }, at) => (profiles[at] as ColumnProfile).column(name, inputs[0]));
}
