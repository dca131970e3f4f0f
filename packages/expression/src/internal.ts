// For Tableferry's own packages, which pin this one's version. It is not public API, and no dialect needs it.
export { checkSyntax } from "./evaluate/check-syntax.js";
export { type CompileOptions, compileExpression, type Evaluator } from "./evaluate/compile.js";
export { parseSelect, type Select, type SelectItem } from "./syntax/select.js";
export type { ValueType } from "./tree.js";
export { EvaluationFailure } from "./values/failure.js";
