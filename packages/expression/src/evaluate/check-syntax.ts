import { definitionsOf } from "../functions/index.js";
import { locating, walk } from "./syntax.js";
import { namedType } from "./type-names.js";

/** Throws for what is wrong whatever the columns are: the syntax, an unknown function or type, a count of arguments. */
export function checkSyntax(sql: string): void {
  locating(sql, () =>
    walk<void>(sql, (node) => {
      if (node.kind === "call") definitionsOf(node.name, node.args.length);
      if (node.kind === "cast") namedType(node.type);
    }),
  );
}
