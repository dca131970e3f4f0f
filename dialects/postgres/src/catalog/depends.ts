// Lookups in `pg_depend` that stay quick in a database without statistics, such as one that was just restored. There
// the planner may scan all rows with one `classid` for each object that is asked about.

/**
 * For a `FROM`: the rows that refer to a relation, or to `ANY (...)` of several. `OFFSET 0` keeps other conditions from
 * choosing the index.
 */
export const dependentsOf = (relation: string) =>
  `(SELECT * FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = ${relation} OFFSET 0) dependent`;

/** An array of the objects of one catalog that depend on a relation. */
export const dependentIds = (catalog: string, relation: string) =>
  `ARRAY(SELECT objid FROM ${dependentsOf(relation)} WHERE classid = '${catalog}'::regclass)`;

/** The extension that an object belongs to. */
export const extensionOf = (catalog: string, oid: string) =>
  `(SELECT refobjid FROM pg_depend WHERE classid = '${catalog}'::regclass AND objid = ${oid} AND deptype = 'e' LIMIT 1)`;
