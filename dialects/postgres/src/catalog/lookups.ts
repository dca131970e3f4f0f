// Subqueries that are quicker than the usual function or join, when they run for thousands of tables.

/** An object's comment, or a column's. `obj_description` takes ten times as long, since it starts a query each time. */
export const commentOn = (catalog: string, oid: string, column = "0") =>
  `(SELECT description FROM pg_description
    WHERE objoid = ${oid} AND classoid = '${catalog}'::regclass AND objsubid = ${column})`;

/** A field of a column's type. In a join, the server would read `pg_type` from its start for each table. */
export const ofColumnType = (field: string) => `(SELECT ${field} FROM pg_type WHERE oid = atttypid)`;
