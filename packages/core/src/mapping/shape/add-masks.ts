// Gives a table's columns their masks, and refuses whatever would let an original through.
import { spellOption, type TableSchema, uniqueKeys } from "@tableferry/sdk";
import { listSome, Problems } from "../../job/problems.js";
import type { Mask, ShapedColumn } from "../../job/shape/format.js";
import { needsRule, roomOf, rulesFor, whyNotMask } from "../masks/check-mask.js";
import { type ChosenMask, hides, type MaskRules } from "../masks/mask-rules.js";
import { withOwnValues } from "./shape-builder.js";

export interface Masking {
  label: string;
  schema: TableSchema;
  rules: MaskRules;
  maskAll?: boolean;
}

export function withMasks(columns: readonly ShapedColumn[], masking: Masking): ShapedColumn[] {
  const { label, schema, rules, maskAll } = masking;
  const derived = rules.derivedColumns(schema);
  const isSecret = (name: string) => derived.has(name) || rules.isMasked(schema.id, name);
  const unique = new Set(uniqueKeys(schema).flat());
  const problems = new Problems();
  const unruled: string[] = [];
  const refuse = (column: string, message: string, hint: string) =>
    problems.report("INVALID_JOB", `${label}: ${message}`, { table: label, column, hint });
  const flag = (column: string, rule: string) => spellOption("mask", { [`${schema.id.name}.${column}`]: rule });

  const result = columns.map((shaped) => {
    const { column, isChanged, sources, origin } = shaped;
    const { name } = column;
    const secret = sources.find(isSecret);
    const isDerived = !isChanged && derived.has(sources[0] as string);
    const chosen = ruleFor(shaped, schema, rules);
    const isReleased = chosen?.rule === "keep" && (chosen.namesColumn || secret === undefined);
    if (isReleased) return shaped;
    if (!chosen || !hides(chosen)) {
      if (isDerived) return withDerivedMask(shaped);
      const hint = `Give it a rule too, or pass ${flag(name, "keep")} to let its values through.`;
      if (secret) refuse(name, `${name} is computed from ${secret}, which is masked`, hint);
      else if (maskAll && needsRule(column) && sources.length > 0) unruled.push(name);
      return shaped;
    }
    const mask = maskFor(chosen, shaped);
    const isUnique = origin !== undefined && unique.has(origin);
    const reason = whyNotMask(mask, column, isUnique);
    const others = `Its rule can be ${rulesFor(column, mask.room, isUnique).join(", ")}, as in ${flag(name, "keep")}.`;
    if (reason) refuse(name, `${name} can't be masked with ${mask.rule}, because ${reason}`, others);
    // A target that computes the column does so from the masked values.
    return {
      ...shaped,
      mask,
      isChanged: true,
      column: { ...withOwnValues(column), generated: isDerived || undefined },
    };
  });

  const [first] = unruled;
  if (first !== undefined) {
    const hint = `Give each a rule, as in ${flag(first, "hash")}, or the rule keep to copy it as it is.`;
    refuse(first, `${spellOption("maskAll")} needs a rule for ${listSome(unruled, 20)}`, hint);
  }
  problems.throwIfAny();
  return result;
}

/** A computed column goes by its own name. A copy goes by its source's too, and the stronger of the two rules wins. */
function ruleFor({ column, isChanged, sources }: ShapedColumn, { id }: TableSchema, rules: MaskRules) {
  const own = rules.of(id, column.name);
  const inherited = isChanged ? undefined : rules.of(id, sources[0] as string);
  const ownWins = own?.namesColumn ? hides(own) || sources[0] !== column.name : hides(own) && !hides(inherited);
  return (ownWins ? own : inherited) ?? own;
}

function maskFor({ rule, room }: ChosenMask, { column }: ShapedColumn): Mask {
  const rooms = [room, roomOf(column.type)].filter((each) => each !== undefined);
  const mask = { rule: rule as Mask["rule"], room: rooms.length > 0 ? Math.min(...rooms) : undefined };
  return { ...mask, mayCollide: whyNotMask(mask, column, true) !== undefined || undefined };
}

/** For a generated column whose values come from a masked one. They are written only if the target can't compute it. */
function withDerivedMask(shaped: ShapedColumn): ShapedColumn {
  const { column } = shaped;
  const isText = column.type.kind === "text";
  const mask: Mask = isText ? { rule: "hash", room: roomOf(column.type) } : { rule: "null" };
  const nullable = column.nullable || !isText;
  return { ...shaped, mask, isChanged: true, column: { ...withOwnValues(column), generated: true, nullable } };
}
