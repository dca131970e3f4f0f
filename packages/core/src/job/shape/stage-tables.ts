// Which of a job's stages are for a table, and what they call it.
import type { Dialect, TableId } from "@tableferry/sdk";
import type { NameChange, ShapeOptions, Stage } from "./options.js";

/** A table with the name that it has at some point among the stages. */
interface Named {
  label: string;
  id: TableId;
}

export interface StageUse {
  stage: Stage;
  /** Its `match` takes the table, even if an earlier stage has taken it first. */
  matches: boolean;
  applies: boolean;
  /** The table after this stage. */
  id: TableId;
}

export function stageUses(stages: readonly Stage[], table: Named): StageUse[] {
  let { id } = table;
  let paths: string[] = [];
  let isTaken = false;
  return stages.map((stage) => {
    if (!stage.otherwise || paths.length === 0) {
      const plain = [id.database, id.schema, id.name].filter(Boolean).join(".");
      paths = id === table.id ? [table.label, plain] : [plain];
      isTaken = false;
    }
    const matches = stage.match === undefined || paths.some((path) => new RegExp(`^(?:${stage.match})$`).test(path));
    const applies = matches && !isTaken;
    isTaken ||= matches;
    if (applies && stage.tableName) id = changeTableName(id, stage.tableName);
    return { stage, matches, applies, id };
  });
}

/** The table as a target's names and placeholders see it. It is the given id itself if no stage renames it. */
export function renamedId({ stages = [] }: ShapeOptions, table: Named): TableId {
  return stageUses(stages, table).at(-1)?.id ?? table.id;
}

/** The same for a schema. */
export function renamedSchema<Schema extends { id: TableId }>(
  options: ShapeOptions,
  { label, schema }: { label: string; schema: Schema },
): Schema {
  return { ...schema, id: renamedId(options, { label, id: schema.id }) };
}

/** The table's path in the records of a read. */
export function renamedLabel(options: ShapeOptions, table: Named, dialect: Dialect): string {
  const id = renamedId(options, table);
  return id === table.id ? table.label : dialect.formatTablePath(id);
}

function changeTableName({ database, schema, name }: TableId, change: NameChange): TableId {
  return {
    database: database && inCase(database, change),
    schema: schema && inCase(schema, change),
    name: changeName(name, change),
  };
}

function inCase(text: string, change: NameChange): string {
  if (!change.case) return text;
  return change.case === "lower" ? text.toLowerCase() : text.toUpperCase();
}

export function changeName(name: string, change: NameChange): string {
  const { exact = {}, replace = [], prefix = "", suffix = "" } = change;
  if (Object.hasOwn(exact, name)) return exact[name] as string;
  const rule = replace.findLast(({ from }) => new RegExp(from).test(name));
  let changed = "";
  let done = 0;
  for (const match of rule ? name.matchAll(new RegExp(rule.from, "g")) : []) {
    changed += inCase(name.slice(done, match.index), change) + rule?.to;
    done = match.index + match[0].length;
  }
  return prefix + changed + inCase(name.slice(done), change) + suffix;
}
