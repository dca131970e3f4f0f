import { commonType, Envelope, encodingOf, JsonColumns } from "@tableferry/changelog/internal";
import type { Column } from "@tableferry/sdk";
import { linesOf } from "../jsonl/read-lines.js";
import type { InputFile } from "../source/input-file.js";

/** Reads the whole changelog to find its columns and count its lines. So a malformed line fails before any write. */
export async function describeChangelog(inputs: readonly InputFile[]): Promise<{ columns: Column[]; lines: number }> {
  const declared = new Map<string, Column>();
  const found = new JsonColumns();
  let count = 0;
  let table: string | undefined;
  for (const input of inputs) {
    const envelope = new Envelope(input.file);
    let fields: Envelope["fields"];
    for await (const lines of linesOf(input)) {
      count += lines.length;
      for (const line of lines) {
        if (!envelope.open(line)) continue;
        const own = envelope.origin().table;
        table ??= own;
        if (own && own !== table)
          throw envelope.error(
            `the change is to ${own}, and earlier ones are to ${table}`,
            "Give each table a file of its own.",
          );
        if (envelope.fields !== fields) declare(declared, envelope);
        fields = envelope.fields;
        for (const side of ["after", "before"] as const) if (envelope.row(side)) found.note(envelope.cells);
      }
    }
  }
  return { columns: [...declared.values(), ...found.columns.filter(({ name }) => !declared.has(name))], lines: count };
}

function declare(columns: Map<string, Column>, envelope: Envelope): void {
  for (const [name, field] of envelope.fields ?? []) {
    const own = encodingOf(field).type;
    const earlier = columns.get(name)?.type;
    const type = earlier ? commonType(earlier, own) : own;
    if (!type) {
      const hint = "Cut the file at this line, and alter the target between the two parts.";
      throw envelope.error(`the type of ${name} changes from ${earlier?.kind} to ${own.kind}`, hint);
    }
    const nativeType = [field.name, field.type].find((each) => typeof each === "string") ?? type.kind;
    columns.set(name, { name, type, nativeType, nullable: true, unchecked: true });
  }
}
