import { portableType, withDeclaredTypes } from "@tableferry/changelog/internal";
import {
  type Column,
  type ColumnChange,
  type ColumnType,
  type Ddl,
  type LogicalType,
  type Statement,
  spellOption,
  type TableDraft,
  TableferryError,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import { NO_KEY_STATEMENTS } from "@tableferry/sdk/internal";
import { isTopicName, requiredFormat } from "../url.js";
import { Tables } from "./tables.js";
import { type Target, topicNameOf } from "./target.js";

type Work =
  | { kind: "create"; table: TableSchema }
  | { kind: "drop" | "empty"; id: TableId }
  | { kind: "swap"; staged: TableId; id: TableId }
  | { kind: "alter"; id: TableId; change: ColumnChange };

const statement = (description: string, work: Work): Statement => ({ description, work });

/** Tables as topics. They have columns and a key, and nothing else. */
export function kafkaDdl(target: Target): Ddl {
  const { url, ledger } = target;
  const topicOf = ({ name }: TableId) => topicNameOf(url, name);

  async function eachOf<Result>(ids: readonly TableId[], ask: (tables: Tables, id: TableId) => Promise<Result>) {
    const results: Result[] = [];
    for (const id of ids) results.push(await ask(new Tables(target), id));
    return results;
  }

  return {
    location: { label: url.label, server: url.label },
    limits: { tableNamesIgnoreCase: false, columnNamesIgnoreCase: false, indexNamesPerTable: true },
    describeTables: (ids) => eachOf(ids, (tables, id) => tables.describe(id)),
    hasRows: (ids) => eachOf(ids, (tables, id) => tables.hasRows(id)),
    takenNames: async () => [],
    resolveType: async (name) => namedType(name),
    design: (draft) => ({ table: design(draft, target), leftBehind: [] }),
    prerequisites: async (tables) => ({ statements: [], problems: problemsOf(tables, target) }),

    createTable(table) {
      const columns = table.columns.map(({ name, nativeType }) => `${name} ${nativeType}`).join(", ");
      const description = `write to the topic ${table.options?.topic} as ${table.options?.format} (${columns})`;
      return [statement(description, { kind: "create", table })];
    },
    dropTable: (id) => [statement(`end the table in ${topicOf(id)}`, { kind: "drop", id })],
    emptyTables: (tables) => tables.map(({ id }) => statement(`truncate ${topicOf(id)}`, { kind: "empty", id })),
    swapTables: (swaps) =>
      swaps.map(({ staged, final: { id } }) =>
        statement(`keep the new columns of ${topicOf(id)}`, { kind: "swap", staged: staged.id, id }),
      ),
    alterTable: ({ id }, changes) =>
      changes.map((change) => statement(`${change.kind} a column of ${topicOf(id)}`, { kind: "alter", id, change })),
    copyRows() {
      const hint = `Leave out ${spellOption("expand", "check")}.`;
      throw new TableferryError("NOT_SUPPORTED", "a topic can't be refilled from another", { hint });
    },
    ...NO_KEY_STATEMENTS,

    async execute(statements, fence, changes) {
      if (fence) await ledger.check(fence);
      const tables = new Tables(target);
      for (const each of statements) await run(tables, (each as { work: Work }).work);
      await ledger.commit(tables.changed, fence, changes);
    },
  };
}

function run(tables: Tables, work: Work): Promise<void> {
  if (work.kind === "create") return tables.create(work.table);
  if (work.kind === "swap") return tables.rename(work.staged, work.id);
  if (work.kind === "alter") return alterColumn(tables, work.id, work.change);
  return tables[work.kind](work.id);
}

export function alterColumn(tables: Tables, id: TableId, change: ColumnChange): Promise<void> {
  if (change.kind === "rename") return tables.alter(id, change.from, (old) => old && { ...old, name: change.to });
  const column = designColumn(change.kind === "add" ? change.column : change.to);
  return tables.alter(id, column.name, () => column);
}

function design({ id, columns, primaryKey }: TableDraft, { url }: Target): TableSchema {
  const options = { topic: topicNameOf(url, id.name), format: requiredFormat(url), table: id.name };
  return { id, columns: columns.map(designColumn), primaryKey, options };
}

function designColumn({ name, type }: Column): Column {
  return { name, ...columnType(type), nullable: true };
}

function columnType(given: LogicalType): ColumnType {
  const type = portableType(given);
  const { kind, ...limits } = type.kind === "array" ? { kind: `${columnType(type.element).nativeType}[]` } : type;
  const modifiers = Object.entries(limits).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? name : [];
    return value ?? [];
  });
  return { type, nativeType: modifiers.length > 0 ? `${kind}(${modifiers})` : kind };
}

/** The names that the option `schema` has. */
function namedType(name: string): ColumnType | undefined {
  try {
    return withDeclaredTypes([], [[name, name]], name).map(({ type }) => columnType(type))[0];
  } catch {
    return undefined;
  }
}

function problemsOf(tables: readonly TableSchema[], { url, settings }: Target): TableferryError[] {
  const problems: TableferryError[] = [];
  const report = (code: TableferryError["code"], message: string, hint: string) =>
    problems.push(new TableferryError(code, message, { hint }));
  if (url.topic !== undefined && tables.length > 1) {
    const hint = "Leave the topic out of the URL, or end it with a dot to make it the start of each table's topic.";
    report("NAME_CLASH", `the job has ${tables.length} tables, and ${url.label} is one topic`, hint);
  }
  for (const { options: { topic = "" } = {}, columns } of tables) {
    const rename = `A topic's name has only letters of ASCII, digits, dots, - and _. Choose one with ${spellOption("into")}.`;
    if (!isTopicName(topic)) report("NOT_SUPPORTED", `${topic} can't be a topic`, rename);
    const missing = settings.key?.find((name) => !columns.some((column) => column.name === name));
    if (missing !== undefined)
      report("COLUMN_NOT_FOUND", `${topic} has no column ${missing} for its key`, "Correct the parameter key.");
  }
  return problems;
}
