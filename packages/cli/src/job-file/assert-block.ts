import { plainDecimal } from "@tableferry/sdk";
import type { FieldRules, TableAssertions, ValueRule } from "../assert/rules.js";
import type { SinkBlock } from "./blocks.js";
import { ASSERT, FIELD_RULE, ROW_RULE, TABLE_RULES, VALUE_RULE } from "./options/checks.js";
import { type ParseContext, readOptions, required } from "./read-options.js";
import { readCatalogRule } from "./schema/catalog-rule.js";
import type { FieldType } from "./schema/field-type.js";
import { readFieldType } from "./schema/parse-field-type.js";
import { readCell } from "./schema/read-cell.js";
import type { Entry, Node } from "./tree.js";

export function readAssertSink({ value, at }: Entry, given: ParseContext): SinkBlock {
  // Unknown options are errors here, since an ignored rule would look like one that passes.
  const context = { ...given, strict: true };
  const { input, tableNames, tables = [], ...common } = readOptions(value, ASSERT, context);
  const own = tables.map((node) => {
    const { path, ...rules } = readOptions(node, TABLE_RULES, context);
    return { path: required(path, "table_path", node.at, context), ...tableRules(rules, node.at, context) };
  });
  required(tableNames ?? own[0] ?? common.rows ?? common.fields ?? common.catalog, "rules", at, context);
  const all = tableRules(common, at, context);
  return { kind: "assert", at, input, assertions: { tableNames, tables: [all, ...own], place: all.place } };
}

function tableRules(
  { rows = [], fields = [], catalog }: { rows?: Node[]; fields?: Node[]; catalog?: Node },
  at: number,
  context: ParseContext,
): TableAssertions {
  return {
    place: () => context.source.place(at),
    fields: fields.map((node) => fieldRules(node, context)),
    catalog: catalog && readCatalogRule(catalog, context),
    rows: rows.map((node) => {
      const { type, value } = readOptions(node, ROW_RULE, context);
      return {
        type: required(type, "rule_type", node.at, context),
        value: String(required(value, "rule_value", node.at, context)),
        place: () => context.source.place(node.at),
      };
    }),
  };
}

function fieldRules(node: Node, context: ParseContext): FieldRules {
  const { source } = context;
  const { name, values = [], ...options } = readOptions(node, FIELD_RULE, context);
  const type = options.type && readFieldType(options.type, context);
  return {
    name: required(name, "field_name", node.at, context),
    type,
    values: values.flatMap((rule) => valueRules(rule, type, context)),
    place: () => source.place(node.at),
  };
}

function valueRules(node: Node, fieldType: FieldType | undefined, context: ParseContext): ValueRule[] {
  const { type, value, equalsTo } = readOptions(node, VALUE_RULE, context);
  const place = () => context.source.place(node.at);
  const rules: ValueRule[] = [];
  if (equalsTo?.kind === "text") rules.push({ type: "equals_to", value: equalsTo.text, place });
  else if (equalsTo) {
    const shown = fieldType && readCell(equalsTo, fieldType, context.source)?.slice(0, 100);
    rules.push({ type: "equals_to", value: shown ?? "", nested: equalsTo, place });
  }
  if (type === undefined && rules.length > 0) return rules;
  const known = required(type, "rule_type", node.at, context);
  const bound = known.endsWith("null") ? "" : plainDecimal(required(value, "rule_value", node.at, context).trim());
  if (bound === undefined) throw context.source.error(node.at, "rule_value must be a number");
  return [{ type: known, value: bound, place }, ...rules];
}
