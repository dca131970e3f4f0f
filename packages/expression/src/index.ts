export type { Binding, Collation, Inexact, Printing, Reading, Template, TemplateCall } from "./dialect.js";
export { type Parsed, type ParseOptions, parseExpression } from "./parse.js";
export { type Printed, type PrintOptions, printExpression } from "./print/print.js";
export { type Call, type ColumnValue, type Expression, type Literal, type ValueType, valueTypeOf } from "./tree.js";
export { type TranslatedView, translateView, type ViewOptions, type ViewTable } from "./view/translate-view.js";
