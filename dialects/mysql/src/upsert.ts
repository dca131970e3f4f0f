import { standardDdl, type UpsertStatements } from "@tableferry/sdk";
import { quote, syntax } from "./syntax.js";

const standard = standardDdl(syntax);

/** `ON DUPLICATE KEY UPDATE` would match any unique key, and so could overwrite another row. */
export const upsert: UpsertStatements = {
  stage: (target) => ({ ...target, name: "_tableferry_stage" }),

  create(stage, schema) {
    const { table, key, names } = standard.mergeParts(schema);
    return [
      `CREATE TEMPORARY TABLE ${quote.table(stage)} (PRIMARY KEY (${key})) SELECT ${names} FROM ${table} WHERE 1 = 0`,
    ];
  },

  merge(stage, schema) {
    const { table, names, values, matches } = standard.mergeParts(schema);
    const staged = quote.table(stage);
    // Keys that only a collation calls equal must clash, or two source rows could end up as one.
    const exact = schema.columns
      .filter((column) => schema.key?.includes(column.name) && column.type.kind === "text")
      .map(
        (column) => ` AND CAST(t.${quote.name(column.name)} AS BINARY) = CAST(s.${quote.name(column.name)} AS BINARY)`,
      );
    const same = matches + exact.join("");
    const assignments = values.map((name) => `t.${name} = s.${name}`).join(", ");
    return [
      ...(values.length > 0 ? [`UPDATE ${staged} AS s STRAIGHT_JOIN ${table} AS t ON ${same} SET ${assignments}`] : []),
      `INSERT INTO ${table} (${names}) SELECT ${names} FROM ${staged} AS s WHERE NOT EXISTS (SELECT 1 FROM ${table} AS t WHERE ${same})`,
      `DROP TEMPORARY TABLE ${staged}`,
    ];
  },
};
