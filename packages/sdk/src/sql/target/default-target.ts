import type { TableId, TableSchema } from "../../schema.js";
import type { SqlClient } from "../connection/client.js";
import { guardedCall } from "../connection/guard-client.js";
import { defaultStatements } from "../ddl/default-statements.js";
import { defaultEvolution } from "../ddl/evolution.js";
import type { SqlDialectDefinition } from "../definition.js";
import { defaultStaging } from "../staging/default-staging.js";
import { quoteSchema } from "../syntax/syntax.js";
import { existingTables } from "./existing-tables.js";
import { plainLoad } from "./plain-load.js";
import { queryLoad } from "./query-load.js";
import type { FullTarget } from "./target.js";

/** The dialect's own target, with standard SQL filled in for whatever it leaves out. */
export function fullTarget<Client extends SqlClient>(
  definition: SqlDialectDefinition<Client>,
  client: Client,
): FullTarget {
  const { syntax, catalog, types } = definition;
  const own = definition.target?.(client) ?? {};
  const statements = defaultStatements(syntax, own.statements, own.limits);
  const ownBind = own.bind?.bind(own);
  const bind: FullTarget["bind"] = ownBind && ((sql, values) => guardedCall(client, () => ownBind(sql, values), sql));
  async function control(call: (() => Promise<void>) | undefined, sql: string): Promise<void> {
    await (call ? guardedCall(client, call) : client.query(sql));
  }

  let everything: Promise<TableSchema[]> | undefined;
  let writes = false;
  const allTables = (): Promise<TableSchema[]> => {
    if (client.missingDatabase) return Promise.resolve([]);
    // The cached catalog is valid only while this connection has written nothing.
    if (writes) everything = undefined;
    everything ??= catalog.listTables(client, []).then((listed) =>
      listed.length > 0
        ? catalog.describeTables(
            client,
            listed.map(({ id }) => id),
          )
        : [],
    );
    return everything;
  };
  const typeNamed = (nativeType: string) => {
    const type = types.logical(nativeType, client);
    return type && { nativeType, type };
  };

  return {
    noComments: own.statements?.createTable === undefined,

    async describeTables(ids) {
      const tables = client.missingDatabase ? [] : await catalog.describeTables(client, ids);
      return existingTables(tables, async () => (await allTables()).flatMap((table) => table.foreignKeys ?? []));
    },

    takenNames: async () =>
      (await allTables()).flatMap(({ id, indexes = [], foreignKeys = [] }) =>
        [id, ...indexes, ...foreignKeys].map(({ name }) => ({ table: id, name })),
      ),

    async prerequisites(tables) {
      const isNew = ({ schema }: TableId) => schema !== undefined && !client.location.searchPath?.includes(schema);
      const schemas = new Set(tables.flatMap(({ id }) => (isNew(id) ? quoteSchema(syntax, id.schema ?? "") : [])));
      return {
        statements: [...schemas].map((schema) => `CREATE SCHEMA IF NOT EXISTS ${schema}`),
        problems: [],
      };
    },

    resolveType: async (name) => typeNamed(name),
    columnTypes({ columns, primaryKey = [], indexes = [], foreignKeys = [] }) {
      const indexed = [...primaryKey, ...[...indexes, ...foreignKeys].flatMap((key) => key.columns)];
      return columns.map(({ name, type, native, nativeType: own }) => {
        const nativeType = native ? own : types.native(type, client, indexed.includes(name));
        return typeNamed(nativeType) ?? { nativeType, type };
      });
    },
    refuseIdentity: () => "this dialect doesn't create identity columns",

    load: (schema) => plainLoad(syntax, client, { bind, oneRowInserts: own.oneRowInserts }, schema),
    loadByQuery: (query, schema) => queryLoad(syntax, client, query, schema),

    ...own,
    async begin(options) {
      writes = true;
      await control(own.begin && (async () => own.begin?.(options)), "BEGIN");
    },
    commit: () => control(own.commit?.bind(own), "COMMIT"),
    rollback: () => control(own.rollback?.bind(own), "ROLLBACK"),
    bind,
    statements,
    staging: { ...defaultStaging(syntax), ...own.staging },
    evolution: { ...defaultEvolution(syntax, statements, own.ddlCommits ?? false), ...own.evolution },
    limits: {
      namespace: syntax.onlySchema ? undefined : syntax.levels.at(-1),
      tableNamesIgnoreCase: false,
      columnNamesIgnoreCase: false,
      indexNamesPerTable: false,
      ...own.limits,
    },
  };
}
