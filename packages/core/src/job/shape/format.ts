// What a job's rules do to one table's rows, as plans hold it.
import type { Column } from "@tableferry/sdk";
import type { MaskRule, Stage } from "./options.js";

/** How a source's rows become those that the rest of the job sees. It holds no secret. */
export interface Shape {
  /** The source's columns that the first stage gets. */
  inputs: Column[];
  /** The inputs whose values some stage looks at, and doesn't only pass on. */
  inspected: string[];
  /** There is at least one. The last one's columns are the result. */
  stages: ShapeStage[];
  /** The values of `__table_name__` and the like. */
  constants: Record<string, string | null>;
  /** Tells one mask key from another, and doesn't reveal it. */
  maskKeyId?: string;
  /** The function that gets each row last, as an index into `transformsOf`. */
  transform?: number;
}

export interface ShapeStage extends Pick<Stage, "operations" | "appendOnly"> {
  filter?: Computation;
  /** In place of the shape's own, once the table has been renamed. */
  constants?: Shape["constants"];
  columns: ShapedColumn[];
}

/** A value that is made from the columns that a stage gets. */
export interface Computation {
  expression?: string;
  /** The columns that it uses. Without an expression, it is that one column's value. */
  reads: string[];
  /** The source's columns that it comes from in the end. */
  sources: string[];
  /** It depends on the clock, on chance or on the kind of change. */
  isVolatile?: boolean;
}

export interface ShapedColumn extends Computation {
  column: Column;
  /** The source's column that it stands for, in keys and indexes. */
  origin?: string;
  /** This stage or an earlier one has given it another value than its origin's. */
  isChanged?: boolean;
  mask?: Mask;
  /** Its name in the result, if a later stage renames it. */
  resultName?: string;
}

export interface Mask {
  rule: Exclude<MaskRule, "keep">;
  /** The most characters or bytes that a result may have. */
  room?: number;
  /** Two values may get the same result. */
  mayCollide?: boolean;
}

/** In place of a column's name, for what concerns no single column. Only a pattern for all columns matches it. */
export const WHOLE_ROW = "";

export const outputsOf = ({ stages }: Shape) => (stages.at(-1) as ShapeStage).columns;

/** The name of the result's column that stands for a column of the source, if one does. */
export function shapedName(shape: Shape | undefined, source: string): string | undefined {
  return shape ? outputsOf(shape).find(({ origin }) => origin === source)?.column.name : source;
}

/** The source's column for a column of the result, if its values pass through without being looked at. */
export function untouchedOrigin(shape: Shape, name: string): string | undefined {
  const { origin, isChanged } = outputsOf(shape).find(({ column }) => column.name === name) ?? {};
  return isChanged || origin === undefined || shape.inspected.includes(origin) ? undefined : origin;
}

/** Whether an expression gives the values of this column of the result. */
export function isComputed(shape: Shape | undefined, name: string): boolean {
  let wanted: string | undefined = name;
  for (const { columns } of shape?.stages.toReversed() ?? []) {
    const found: ShapedColumn | undefined = columns.find(({ column }) => column.name === wanted);
    if (found?.expression !== undefined) return true;
    wanted = found?.reads[0];
  }
  return false;
}

/** Whether the result has the source's columns, with their names and types. */
export function keepsColumns(shape: Shape): boolean {
  const isSame = ({ column, origin }: ShapedColumn) => column.name === origin && !isComputed(shape, origin);
  return !isAppendOnly(shape) && outputsOf(shape).every(isSame);
}

export const isAppendOnly = (shape: Shape | undefined) => shape?.stages.some(({ appendOnly }) => appendOnly) === true;

export function dropsRows(shape: Shape | undefined): boolean {
  return (
    shape?.transform !== undefined || shape?.stages.some(({ filter, operations }) => filter ?? operations) === true
  );
}

/** The source's columns whose values must not be shown or stored. */
export function maskedSources(shape: Shape | undefined): string[] {
  return shape?.stages.flatMap(({ columns }) => columns.flatMap(({ mask, sources }) => (mask ? sources : []))) ?? [];
}

export const isMasked = (shape: Shape | undefined) => maskedSources(shape).length > 0;

/** All that decides a shape's values, for a digest. It leaves out the columns that only pass through. */
export function shapeFacts({ stages, maskKeyId, transform }: Shape): unknown {
  const facts = stages.map(({ operations, filter, appendOnly, columns, constants }) => {
    const changed = columns.filter((each) => each.expression ?? each.mask ?? each.reads[0] !== each.column.name);
    const rules = changed.map(({ column, expression, mask, reads }) => [column.name, expression, mask, reads]);
    return [operations, filter?.expression, appendOnly, rules, ...(constants ? [constants] : [])];
  });
  return [facts, maskKeyId, transform !== undefined];
}

/** What to do where one of the shape's values can't be computed. `WHOLE_ROW` stands for its filters. */
export function policiesOf<Policy>({ stages }: Shape, rules: { policy(column: { name: string }): Policy }) {
  const computed = stages.flatMap(({ columns }) => columns.filter(({ expression, mask }) => expression ?? mask));
  const names = [WHOLE_ROW, ...computed.map(({ column, resultName }) => resultName ?? column.name)];
  return Object.fromEntries(names.map((name) => [name, rules.policy({ name })]));
}
