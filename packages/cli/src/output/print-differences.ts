import type { RowDifference, RunResult, TableComparison } from "@tableferry/core";
import type { Terminal } from "./terminal.js";
import { counted, escapeControls, grouped, shownName } from "./text.js";

/** Prints what is wrong with each table that differs, and nothing for the others. */
export async function printDifferences(terminal: Terminal, tables: readonly TableComparison[]): Promise<void> {
  const lines = tables.flatMap(sectionsOf).flatMap((section) => [...section, ""]);
  if (lines.length > 0) await terminal.report(lines.map((line) => escapeControls(line)));
}

/** What the last line of a job's summary adds if its verify passed. */
export function verifiedNote({ verified }: RunResult): string {
  if (!verified?.every(({ status }) => status === "same")) return "";
  const withExtra = verified.filter(({ extra }) => extra > 0);
  const [first] = withExtra;
  const rejected = verified.reduce((sum, table) => sum + (table.rejected ?? 0), 0);
  const apart = rejected > 0 ? ` apart from ${counted(rejected, "rejected row")}` : "";
  if (!first) return ` Verified, with no differences${apart}.`;
  const rows = withExtra.reduce((sum, { extra }) => sum + extra, 0);
  const place = withExtra.length === 1 ? escapeControls(first.target) : counted(withExtra.length, "table");
  return ` Verified, with ${counted(rows, "extra row")} allowed in ${place} and no other differences${apart}.`;
}

/** How a table differed, what a repair did about it, and how it differs now. */
function sectionsOf(table: TableComparison): string[][] {
  const { repair, status, missing, extra, changed } = table;
  if (!repair)
    return status === "different" || (missing + extra + changed > 0 && status === "failed")
      ? [describeTable(table)]
      : [];
  const [insert, update, remove] = repair.written
    ? ["Inserted", "updated", "deleted"]
    : ["Would insert", "update", "delete"];
  const writes = `${insert} ${counted(repair.inserted, "row")}, ${update} ${grouped(repair.updated)} and ${remove} ${grouped(repair.deleted)}.`;
  const before = [...describeTable({ ...table, ...repair.found }, !repair.written), `  ${writes}`];
  if (repair.partial)
    before.push("  The repair then failed, perhaps after more rows, and the target can't roll them back.");
  return repair.partial || (repair.written && status === "different")
    ? [before, ["After the repair:", ...describeTable(table)]]
    : [before];
}

function describeTable(table: TableComparison, withAdvice = true): string[] {
  const { missing, extra, changed, examples } = table;
  const total = missing + extra + changed;
  const counts = `${grouped(missing)} missing, ${grouped(extra)} extra, ${grouped(changed)} changed`;
  const notes = [
    ...table.schemaDifferences,
    ...examples.flatMap(describeRow),
    total > examples.length && `and ${counted(total - examples.length, "more row")}`,
    withAdvice &&
      table.key.length === 0 &&
      missing > 0 &&
      extra > 0 &&
      "With no key, a changed row is one missing and one extra. --primary-key names columns to match rows by.",
    withAdvice && extra > 0 && extra === total && "If the target is meant to hold other rows too, pass --allow-extra.",
  ];
  return [
    `${shownName(table.source)} -> ${table.target}${total > 0 ? `: ${counts}` : ""}`,
    ...notes.flatMap((note) => (note ? `  ${note}` : [])),
  ];
}

export function describeRow({ kind, key, columns }: RowDifference): string[] {
  const row = Object.entries(key).map(([column, value]) => `${column} = ${literal(value)}`);
  return [
    `${kind.padEnd(8)}${row.join(", ")}`,
    ...columns.map(
      ({ column, source, target }) => `        ${column}: source ${literal(source)}, target ${literal(target)}`,
    ),
  ];
}

/** Quotes show where text ends, and tell NULL from the word. */
function literal(value: string | null): string {
  if (value === null) return "NULL";
  return /^(-?[\d.]+|0x[\da-f.]*|'.*')$/.test(value) ? value : JSON.stringify(value);
}
