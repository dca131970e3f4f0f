import type { ColumnType, LogicalType } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { logicalType } from "../types.js";
import { extensionOf } from "./depends.js";
import { dependenciesOf, listFunctions, type UserFunction } from "./user-functions.js";

/** An enum, domain, composite or range, or an extension's type. */
export interface UserType {
  name: string;
  schema: string;
  /** The statement that creates it. */
  create: string | null;
  extension: boolean;
  labels: string[] | null;
  base: string | null;
  /** The types that it is built from, and the types and functions in its checks. */
  uses: string[];
  isFunction?: undefined;
}

/** Something that must exist before a column of some type can. */
export type Need = UserType | UserFunction;

const CHECKS = "SELECT oid FROM pg_constraint WHERE contypid = t.oid AND contype = 'c' AND convalidated";

const USER_TYPES = `
SELECT json_build_object(
  'name', name, 'schema', n.nspname, 'labels', labels, 'base', base, 'extension', x.extname IS NOT NULL,
  'uses', array_remove(ARRAY[base, subtype, range] || field_types
    || CASE WHEN t.typtype = 'd' THEN ${dependenciesOf("pg_constraint", CHECKS)} END, NULL),
  'create', CASE
    WHEN x.extname IS NOT NULL THEN format('CREATE EXTENSION IF NOT EXISTS %I WITH SCHEMA %I CASCADE', x.extname, n.nspname)
    WHEN t.typtype = 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', name, label_list)
    WHEN t.typtype = 'c' THEN format('CREATE TYPE %s AS (%s)', name, fields)
    WHEN t.typtype = 'r' THEN format('CREATE TYPE %s AS RANGE (subtype = %s)', name, subtype)
    WHEN t.typtype = 'd' THEN concat('CREATE DOMAIN ', name, ' AS ', base, CASE WHEN t.typnotnull THEN ' NOT NULL' END,
      CASE WHEN t.typdefault !~ '[(]' THEN ' DEFAULT ' || pg_get_expr(t.typdefaultbin, 0) END, checks)
  END) AS json
FROM pg_type t
JOIN pg_namespace n ON n.oid = t.typnamespace
LEFT JOIN pg_extension x ON x.oid = ${extensionOf("pg_type", "t.oid")},
LATERAL (SELECT format_type(t.oid, NULL) AS name,
  CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) END AS base,
  (SELECT format_type(rngsubtype, NULL) FROM pg_range WHERE rngtypid = t.oid) AS subtype,
  (SELECT format_type(rngtypid, NULL) FROM pg_range r WHERE t.typtype = 'm' AND to_json(r)->>'rngmultitypid' = t.oid::text) AS range,
  (SELECT string_agg(' ' || pg_get_constraintdef(oid), '' ORDER BY conname) FROM pg_constraint
    WHERE contypid = t.oid AND contype = 'c' AND convalidated) AS checks) own,
LATERAL (SELECT array_agg(enumlabel ORDER BY enumsortorder) AS labels,
  string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) AS label_list FROM pg_enum WHERE enumtypid = t.oid) e,
LATERAL (SELECT array_agg(format_type(atttypid, atttypmod)) AS field_types,
  string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum) AS fields
  FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped) f
WHERE n.nspname !~ '^pg_' AND NOT (t.typcategory = 'A' AND t.typtype = 'b')
  AND (t.typrelid = 0 OR (SELECT relkind FROM pg_class WHERE oid = t.typrelid) = 'c')`;

const byName = <Each extends Need>(all: Each[]) => new Map(all.map((each) => [each.name, each]));

/** The types of one database, by the names that `format_type` gives them. */
export class TypeCatalog {
  static readonly #loaded = new WeakMap<PostgresClient, TypeCatalog>();
  readonly #described = new Map<string, ColumnType>();

  /** Drops the cached types, for a connection that lives long enough for them to change. */
  static forget(client: PostgresClient): void {
    TypeCatalog.#loaded.delete(client);
  }

  static async of(client: PostgresClient): Promise<TypeCatalog> {
    let catalog = TypeCatalog.#loaded.get(client);
    if (!catalog) {
      const rows = client.missingDatabase ? [] : await client.catalog<{ json: string }>(USER_TYPES);
      const types = rows.map((row): UserType => JSON.parse(row.json));
      // Only a function's name ends in a parenthesis, apart from a base type with modifiers.
      const mayCall = types.some(({ base, uses }) => base && uses.some((name) => name !== base && name.endsWith(")")));
      const functions = mayCall ? await listFunctions(client) : [];
      catalog = new TypeCatalog(client, byName(types), byName(functions));
      TypeCatalog.#loaded.set(client, catalog);
    }
    return catalog;
  }

  private constructor(
    private readonly client: PostgresClient,
    readonly userTypes: ReadonlyMap<string, UserType>,
    private readonly functions: ReadonlyMap<string, UserFunction>,
  ) {}

  /** Columns of one type share its description. */
  describe(nativeType: string): ColumnType {
    const described = this.#described.get(nativeType) ?? this.#describe(nativeType);
    this.#described.set(nativeType, described);
    return described;
  }

  #describe(nativeType: string): ColumnType {
    const needs = this.#needs(nativeType);
    const type = this.#logical(nativeType);
    if (needs.length === 0) return { nativeType, type };
    return { nativeType, type, options: { base: this.#base(nativeType), needs: JSON.stringify(needs) } };
  }

  #base(name: string): string {
    const base = this.userTypes.get(name)?.base;
    return base ? this.#base(base) : name;
  }

  #logical(nativeType: string): LogicalType {
    const name = this.#base(nativeType);
    if (name.endsWith("[]")) {
      const element = this.#base(name.slice(0, -2));
      // A box's text contains commas, so its arrays use another separator.
      if (element === "box") return { kind: "other" };
      return { kind: "array", element: element === "money" ? { kind: "other" } : this.#logical(element) };
    }
    const values = this.userTypes.get(name)?.labels;
    return values ? { kind: "enum", values } : logicalType(name, this.client.facts);
  }

  /** The user types and functions that a column of this type needs, each after those that it uses. */
  #needs(name: string, seen = new Set<Need>()): Need[] {
    const need = this.functions.get(name) ?? this.userTypes.get(bareTypeName(name));
    if (!need || seen.has(need)) return [];
    seen.add(need);
    return [...need.uses.flatMap((used) => this.#needs(used, seen)), need];
  }
}

/** A type's name without its modifiers and its brackets. */
export function bareTypeName(nativeType: string): string {
  return nativeType.replace(/(\([^()"]*\))?(\[\])?$/, "");
}
