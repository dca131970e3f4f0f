import { type Column, compareAsRows, quoting, type SqlSyntax } from "@tableferry/sdk";
import { affinity } from "./types.js";
import { epochBound } from "./values/epoch-times.js";

export const isBuiltInCollation = (name = "") => /^(BINARY|NOCASE|RTRIM)$/.test(name);

function select(name: string, { type, collation, options }: Column): string {
  // SQLite looks up the collation of a subquery's column, even if nothing is compared.
  const value = collation && !isBuiltInCollation(collation) ? `${name} COLLATE BINARY` : name;
  // Malformed text is read as a blob, since the driver would replace bytes that aren't UTF-8.
  const malformed = (type.kind === "text" && type.malformed) || options?.malformed;
  return malformed ? `CASE typeof(${name}) WHEN 'text' THEN CAST(${value} AS BLOB) ELSE ${value} END` : value;
}

/** A foreign key applies the parent's affinity to the child's value. So does `=`, once `+` has taken the child's away. */
function referringValue(value: string, childType: string, parentType: string): string {
  const wanted = affinity(parentType);
  // A parent with an affinity for numbers wins anyway, and `+` would hide the child's index.
  const isOverruled = (wanted === "text" || wanted === "none") && affinity(childType) !== wanted;
  return isOverruled ? `+${value}` : value;
}

export const syntax: SqlSyntax = {
  quotes: ['"', "`", "["],
  levels: ["schema"],
  onlySchema: "main",
  select,
  // Any column can hold any storage class, so a bound is the literal itself. `quote` stops at a NUL, and
  // the `|| ''` takes away the affinity that a cast would bring to the comparison.
  keyText: (name) =>
    `CASE WHEN typeof(${name}) = 'text' AND ${name} GLOB '*[^ -~]*' OR typeof(${name}) = 'text' AND instr(${name}, char(0))
     THEN '(CAST(x''' || hex(${name}) || ''' AS TEXT) || '''')' ELSE quote(${name}) END`,
  keyLiteral: (text) => text,
  boundLiteral: epochBound,
  compareKeys: compareAsRows,
  longestList: 5000,
  canCollate: (_, wanted) => isBuiltInCollation(wanted),
  referringValue,
  random: "abs(random() % 1000000000) / 1e9",
};

export const quote = quoting(syntax);
