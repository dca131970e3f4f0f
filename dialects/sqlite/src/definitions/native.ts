// A database's objects as `sqlite_schema` has them, each with the stage at which a job makes it.

import { isToken, type NativeObject, type NativeSchema, tokenize } from "@tableferry/sdk";
import { schemaObjects } from "../catalog.js";
import type { SqliteClient } from "../client.js";
import { settingCounter } from "../ddl.js";
import { quote, syntax } from "../syntax.js";

/** The numbers that an application keeps in the file's header, where they aren't 0. */
export async function fileSettings(client: SqliteClient): Promise<{ name: string; sql: string }[]> {
  const [row = {}] = await client.query("SELECT * FROM pragma_user_version, pragma_application_id");
  return Object.entries(row).flatMap(([name, value]) =>
    value === "0" ? [] : { name, sql: `PRAGMA ${name} = ${value}` },
  );
}

export async function nativeSchema(client: SqliteClient): Promise<NativeSchema> {
  const all = await schemaObjects(client);
  const listed = await client.query<{ name: string; type: string }>("SELECT name, type FROM pragma_table_list");
  const kinds = new Map(listed.map(({ name, type }) => [name.toLowerCase(), { name, type }]));
  const objects: NativeObject[] = [];
  for (const { type, name, owner, sql } of all) {
    const relation = kinds.get(owner.toLowerCase());
    if (sql === null || /^(sqlite_|_tableferry)/i.test(owner) || relation?.type === "shadow") continue;
    const isUnique = sql.startsWith("CREATE UNIQUE");
    const stage = type === "index" && !(isUnique && isSpecial(sql)) ? "keys" : "last";
    const last = objects.findLast((each) => each.stage === "last");
    objects.push({
      key: `${type} ${name}`,
      kind: isUnique ? "unique index" : type,
      name,
      affects: type === "index" && !isUnique ? "speed" : "behaviour",
      table: relation?.type === "view" ? undefined : { name: relation?.name ?? owner },
      stage: type === "table" ? "table" : stage,
      // In the source's order, so that a trigger follows its view, and triggers fire in the same order.
      follows: type !== "table" && stage === "last" ? last?.key : undefined,
      isIndex: type === "index",
      needs: [],
      text: sql,
      statements: [sql],
      drop: type === "trigger" ? [`DROP TRIGGER IF EXISTS ${quote.name(name)}`] : undefined,
    });
  }

  const state = { affects: "behaviour" as const, stage: "state" as const, needs: [], text: "" };
  const counters = kinds.has("sqlite_sequence") ? await client.query("SELECT name, seq FROM sqlite_sequence") : [];
  for (const row of counters) {
    const name = row.name ?? "";
    const statements = settingCounter(name, BigInt(row.seq ?? 0));
    objects.push({ ...state, key: `counter ${name}`, kind: "AUTOINCREMENT", name, table: { name }, statements });
  }
  for (const { name, sql } of await fileSettings(client))
    objects.push({ ...state, key: name, kind: "setting", name, statements: [sql] });
  return { engine: "SQLite", objects };
}

/** Changes are applied in an order that suits only whole unique keys, so other ones wait for the cut-over. */
function isSpecial(index: string): boolean {
  return tokenize(syntax, index).some((token) => token.depth > 1 || isToken(token, "where", "collate"));
}
