// Reads what a job's masks need to know of the source: its references and its generated columns.
import { type TableSchema, tableKey } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { Problems } from "../../job/problems.js";
import { isRandomKey, MASK_KEY_VARIABLE } from "../../job/shape/mask-key.js";
import { hasShapeRules } from "../../job/shape/options.js";
import { type OpenedSource, selectTables } from "./select-tables.js";
import { declaredLinks, placeOfLink, withRule } from "./subset/rules.js";

const SHORT_KEY_LENGTH = 16;

/** The job's rules, if it has any. `known` has the tables that `from` selects, if the caller has described them. */
export async function loadShapeRules(from: OpenedSource, context: Context, known?: readonly TableSchema[]) {
  const { dialect, config, source } = from;
  if (!hasShapeRules(config)) return undefined;
  const { ShapeRules } = await import("../../mapping/shape/shape-rules.js");
  const rules = await ShapeRules.of(dialect, config);
  if (rules.masks.patterns.length === 0) return rules;
  warnOfKey(from, context);
  const tables = await withParents(from, known && !from.wanted ? known : await allTables(from, context, known));
  rules.masks.link(tables, await otherReferences(from, tables));
  const generating = tables.filter((table) => table.columns.some(({ generated }) => generated));
  for (const { table, rule } of generating.length > 0 ? ((await source.definitions?.ofTables(generating)) ?? []) : [])
    if (table && rule?.form === "generated") rules.masks.noteExpression(table, rule.column, rule.expression);
  return rules;
}

function warnOfKey({ config }: OpenedSource, { warn }: Context): void {
  if (isRandomKey(config)) {
    const cost = "They won't match another run's, so masked tables can't be resumed, upserted or verified later";
    warn(`${MASK_KEY_VARIABLE} isn't set, so the masks use a random key. ${cost}.`);
  } else if (config.maskKey !== undefined && config.maskKey.length < SHORT_KEY_LENGTH)
    warn("The mask key is short. Whoever guesses it can check guesses at the originals, so use a long random one.");
}

/** Those that are `known` aren't described again, since one that DDL hid just then would lose the masks of its keys. */
async function allTables(from: OpenedSource, context: Context, known: readonly TableSchema[] = []) {
  const { selected } = await selectTables({ ...from, wanted: () => true }, context, new Problems());
  const knownIds = new Set(known.map(({ id }) => tableKey(id)));
  const others = selected.filter(({ id, exists }) => exists && !knownIds.has(tableKey(id)));
  const described = await from.source.describeTables(others.map(({ id }) => id));
  return [...known, ...described.filter((table) => table !== undefined)];
}

/** Adds the tables that these refer to, since a mask on a key outside the job passes to its references too. */
async function withParents({ source }: OpenedSource, tables: readonly TableSchema[]): Promise<TableSchema[]> {
  const all = [...tables];
  const seen = new Set(all.map(({ id }) => tableKey(id)));
  for (let added = tables; added.length > 0; all.push(...added)) {
    const parents = added.flatMap(({ foreignKeys = [] }) => foreignKeys.map(({ references }) => references));
    const unseen = parents.filter((id) => !seen.has(tableKey(id)) && seen.add(tableKey(id)));
    added = unseen.length > 0 ? (await source.describeTables(unseen)).filter((table) => table !== undefined) : [];
  }
  return all;
}

/** The references that aren't among the tables' own foreign keys: those of partitions, and those that the job declares. */
async function otherReferences({ source, config, dialect }: OpenedSource, tables: readonly TableSchema[]) {
  const ofPartitions = (await source.subsets?.partitionKeys(tables.map(({ id }) => id))) ?? [];
  const nodes = tables.map((schema) => ({ schema, source: { label: dialect.formatTablePath(schema.id) } }));
  const declared = (config.links ?? []).flatMap((rule) => {
    try {
      return declaredLinks(rule, nodes, dialect);
    } catch (error) {
      throw withRule(placeOfLink(rule), error);
    }
  });
  return [
    ...ofPartitions,
    ...declared.map(({ child, parent, ...ends }) => ({
      ...ends,
      table: child.schema.id,
      references: parent.schema.id,
    })),
  ];
}
