// Everything in a database that belongs to no table.

import { type Definition, sequenceDefinition, tableKey, viewQuery } from "@tableferry/sdk";
import { isUsersObject } from "../babelfish/catalog.js";
import { idOf } from "../catalog.js";
import type { MssqlClient } from "../client.js";
import { syntax } from "../syntax.js";
import { sequenceIn, sequenceRules } from "./sequences.js";

/** Whatever has no table above it is listed, so that no kind of object is missed. */
const objectsOf = (client: MssqlClient) => `
  SELECT SCHEMA_NAME(o.schema_id) AS sch, o.name, RTRIM(o.type) AS type, o.type_desc AS kind, m.definition
  FROM sys.objects o LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
  WHERE ${isUsersObject(client)} AND o.type NOT IN ('U', 'TT')
    AND (o.parent_object_id = 0 OR o.parent_object_id IN (SELECT object_id FROM sys.views))
  UNION ALL SELECT SCHEMA_NAME(), name, 'TR', 'DDL_TRIGGER', NULL FROM sys.triggers WHERE parent_class = 0
  UNION ALL SELECT SCHEMA_NAME(schema_id), name, 'TT', 'TABLE_TYPE', NULL FROM sys.table_types
  ORDER BY 4, 2`;

type ObjectRow = Record<"sch" | "name" | "type" | "kind", string> & { definition: string | null };

export async function databaseDefinitions(client: MssqlClient): Promise<Definition[]> {
  if (client.missingDatabase) return [];
  const defaults = await client.query<{ definition: string | null }>("SELECT definition FROM sys.default_constraints");
  const used = defaults.flatMap(
    ({ definition }) => sequenceIn(client, { kind: "expression", sql: definition ?? "" }) ?? [],
  );
  const ofTables = new Set(used.map(tableKey));
  const found = await client.query<ObjectRow>(objectsOf(client));
  const objects = found.map((row) => ({ ...row, id: idOf(client, row.sch, row.name) }));
  const standalone = objects.filter(({ id }) => !ofTables.has(tableKey(id)));
  const sequenceIds = standalone.flatMap(({ id, type }) => (type === "SO" ? id : []));
  const sequences = await sequenceRules(client, sequenceIds);

  return standalone.flatMap(({ id, sch, name, type, kind, definition }): Definition[] => {
    const sequence = sequences.get(tableKey(id));
    if (sequence) return [sequenceDefinition(sequence)];
    const query = type === "V" && definition ? viewQuery(syntax, definition) : undefined;
    return [
      {
        kind: kind
          .toLowerCase()
          .replace(/^sql_|_object$/g, "")
          .replaceAll("_", " "),
        name: sch === client.location.searchPath?.[0] ? name : `${sch}.${name}`,
        affects: "behaviour",
        sql: definition ?? undefined,
        rule: query === undefined ? undefined : { form: "view", id, query },
      },
    ];
  });
}
