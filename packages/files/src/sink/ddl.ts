import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type Ddl, type Statement, spellOption, TableferryError, type TableId } from "@tableferry/sdk";
import { NO_KEY_STATEMENTS } from "@tableferry/sdk/internal";
import { formatTablePath } from "../table-path.js";
import { formatOf } from "../url.js";
import { designTable, manifestFor, PARQUET_DECIMAL, partitionProblem, resolveType } from "./design.js";
import { isRejects, isStaging } from "./layout.js";
import { urlForTable } from "./settings.js";
import { TableChange, type Work } from "./table-change.js";
import { describeTables, hasRows } from "./tables.js";
import type { Target } from "./target.js";

const statement = (description: string, work: Work): Statement => ({ description, work });
const onTable = (kind: "drop" | "empty" | "finish", id: TableId) =>
  statement(`${kind} ${formatTablePath(id)}`, { kind, table: id.name });

function cannot(what: string): never {
  throw new TableferryError("NOT_SUPPORTED", `files can't ${what}`, {
    hint: `Use ${spellOption("mode", "replace")}, and no ${spellOption("expand")}.`,
  });
}

/** Tables as folders of files. They have no indexes, foreign keys or counters. */
export function fileDdl(target: Target): Ddl {
  const { url, layout, journal, guard } = target;
  return {
    location: { label: `file:${url.path}`, server: `file:${url.path}` },
    missingDatabase: !existsSync(dirname(layout.work)),
    limits: {
      tableNamesIgnoreCase: true,
      columnNamesIgnoreCase: false,
      indexNamesPerTable: true,
      decimal: formatOf(url) === "parquet" ? PARQUET_DECIMAL : undefined,
      fixedDimensions: formatOf(url) === "parquet",
    },
    describeTables: (ids) => guard(() => describeTables(target, ids)),
    hasRows: (ids) => guard(() => ids.map(({ name }) => hasRows(layout, name))),
    takenNames: async () => [],
    resolveType: async (name) => resolveType(name),
    design: (draft) => ({ table: designTable(draft, urlForTable(draft.id, url)), leftBehind: [] }),
    async prerequisites(tables) {
      const several =
        layout.isOneFile && tables.filter(({ id }) => !isStaging(id.name) && !isRejects(id.name)).length > 1;
      if (layout.isOneFile && !several && tables.some(({ id }) => isRejects(id.name))) {
        const message = `${url.path} is one file, and has no room for rejected rows`;
        const hint = `Write to a folder, or choose another ${spellOption("onBadValue")}.`;
        return { statements: [], problems: [new TableferryError("NOT_SUPPORTED", message, { hint })] };
      }
      const statements = several ? [statement(`make the folder ${url.path}`, { kind: "root" })] : [];
      return {
        statements,
        problems: tables.flatMap((table) => partitionProblem(table, urlForTable(table.id, url)) ?? []),
      };
    },

    createTable(table) {
      const manifest = manifestFor(table);
      const columns = table.columns.map(({ name, nativeType }) => `${formatTablePath({ name })} ${nativeType}`);
      const description = `create ${formatTablePath(table.id)} as ${manifest.format} (${columns.join(", ")})`;
      return [statement(description, { kind: "create", manifest })];
    },
    finishLoad: ({ id }) => [onTable("finish", id)],
    dropTable: (id) => [onTable("drop", id)],
    emptyTables: (tables) => tables.map(({ id }) => onTable("empty", id)),
    swapTables: (swaps) =>
      swaps.map(({ staged: { id: from }, final: { id: to } }) =>
        statement(`put ${from.name} in the place of ${formatTablePath(to)}`, {
          kind: "swap",
          table: to.name,
          staged: from.name,
        }),
      ),
    alterTable: () => cannot("change their columns"),
    copyRows: () => cannot("be refilled in place"),
    ...NO_KEY_STATEMENTS,

    // Each statement commits by itself. That is safe, because all but the last in a step can be repeated.
    execute: (statements, fence, changes) =>
      guard(async () => {
        if (statements.length === 0) journal.commit([], fence, changes);
        for (const [at, each] of statements.entries()) {
          if (fence) journal.check(fence);
          const { work } = each as { work: Work };
          await new TableChange(target, fence).run(work, at === statements.length - 1 ? changes : undefined);
        }
      }),
  };
}
