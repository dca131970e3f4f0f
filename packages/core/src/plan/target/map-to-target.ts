import { spellOption, type TableSchema, uniqueKeys } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import type { Context } from "../../job/context.js";
import { unlessFollowing } from "../../job/errors.js";
import { type ColumnMapping, mappedColumns } from "../../job/plan-format.js";
import { listSome } from "../../job/problems.js";
import { dropsRows, outputsOf } from "../../job/shape/format.js";
import { mapColumns, tableDestination } from "../../mapping/map-columns.js";
import type { SourceTable } from "../source/source-table.js";
import { rowKey } from "../source/split-key.js";
import { needsValue } from "./compare-schemas.js";
import type { Planning } from "./planning.js";
import { isNew, type TargetTable } from "./target-table.js";

/** Maps a source's columns to its target's for a copy, and reports those that would stop it. */
export function mapToTarget(source: SourceTable, target: TargetTable, planning: Planning): ColumnMapping {
  const { rules, names, sameDialect, problems, context } = planning;
  const { label, final } = target;
  const destination = tableDestination(final, names, sameDialect);
  destination.table = (target.staged ?? target).id;
  destination.key = target.upsertKey;
  const { mapping, fates } = mapColumns(rules.of(source), source.schema.columns, destination, rowKey(source));
  const mismatch = (column: string, message: string, hint: string) =>
    problems.report("SCHEMA_MISMATCH", message, { table: label, column, hint });

  for (const { kind, from, to } of fates) {
    const name = names.fromSource(from.name);
    const origin = `${source.label}.${from.name}`;
    if (to && names.isReserved(from.name))
      context.warn(`The target reserves the name of ${origin}, so that column goes into ${to.name}.`);
    if (kind === "missing") {
      const exclude = spellOption("excludeColumns", [`${source.schema.id.name}.${from.name}`]);
      const isKey = uniqueKeys(source.schema).some((key) => key.includes(from.name));
      const remedy = isKey
        ? `It is part of a key, so add it to that table. ${unlessFollowing(`leave it out with ${exclude}`)}`
        : `Add it with ${spellOption("expand", "expand")}, or leave it out with ${exclude}.`;
      const message = `the target table ${label} has no column ${name}`;
      mismatch(name, message, `${similarColumn(name, source, final)} ${remedy}`.trim());
    } else if (kind === "excluded") {
      context.warn(`${label} has no column ${name}, so ${origin} isn't copied.`);
    } else if (kind === "generated" && !from.generated && isNew(target)) {
      context.warn(`${label} computes ${to.name} itself, so the rule for ${origin} has no effect.`);
    } else if (kind === "generated" && !isNew(target)) {
      context.warn(`${label} computes ${to.name} itself, so the source's values for it aren't copied.`);
    } else if (kind === "incompatible") {
      const holds = from.widened ? ` and holds ${from.widened.holds}` : "";
      const message = `${origin} is ${from.nativeType}${holds}, which can't go into the ${to.nativeType} of ${label}`;
      const remedy = `Change the target's column, or cast the source's with ${spellOption("set")}.`;
      mismatch(name, message, from.widened?.hint ?? remedy);
    }
  }

  const keyed = [target.upsertKey ?? [], ...uniqueKeys(final)].flat();
  for (const { column, mask } of source.shape ? outputsOf(source.shape) : []) {
    if (!mask?.mayCollide || !keyed.includes(names.find(final.columns, column.name)?.name ?? "")) continue;
    const message = `${column.name} is in a unique key of ${label}, and the mask ${mask.rule} could give two values the same result`;
    mismatch(column.name, message, "Choose a rule that keeps values distinct, such as hash, email or digits.");
  }
  if (target.action === "upsert" && (mapping.onBadValue.includes("skip") || dropsRows(source.shape)))
    context.warn(
      "An upsert deletes nothing, so a row that is now filtered out or rejected keeps its earlier version in the target.",
    );

  if (isNew(target)) return mapping;
  const supplied = new Set(fates.map(({ to }) => to));
  for (const { name } of final.columns.filter((column) => !supplied.has(column) && needsValue(column))) {
    const lack = `the source's ${source.label} has no such column`;
    const message = `the target's ${label}.${name} is NOT NULL with no default, and ${lack}`;
    mismatch(name, message, `Give it a default, or a value with ${spellOption("set")}.`);
  }
  return mapping;
}

/** A hint that names the target column that may have been meant, or an empty string. */
function similarColumn(name: string, { schema }: SourceTable, target: TableSchema): string {
  const sourceNames = schema.columns.map((column) => column.name);
  const spare = target.columns.map((column) => column.name).filter((each) => !sourceNames.includes(each));
  if (spare.some((each) => each.toLowerCase() === name.toLowerCase()))
    return `It has one in another case: see ${spellOption("names")}.`;
  return didYouMean(name, spare, "");
}

/** One warning for all the columns whose wall-clock times go into a column with a time zone. */
export function warnOfTimeZones(mappings: Iterable<ColumnMapping>, { warn }: Context): void {
  const columns = [...mappings].flatMap((mapping) =>
    mappedColumns(mapping)
      .filter(({ type }, at) => type.kind === "timestamp" && mapping.write.columns[at]?.type.kind === "instant")
      .map(({ name }) => `${mapping.source}.${name}`),
  );
  const why = "the source's column has no time zone and the target's has one";
  if (columns.length > 0) warn(`Times are taken as UTC where ${why}: ${listSome(columns, 20)}.`);
}
