// For Tableferry's own packages, which pin this one's version. It is not public API.

export { Envelope } from "./debezium/envelope.js";
export { commonType, encodingOf } from "./debezium/fields.js";
export { ChangeRows } from "./debezium/rows.js";
export { errorAt, type Input, type Line, type Place, shown, type ValueOptions } from "./input.js";
export { JsonCells } from "./json/read-cells.js";
export { JsonObject } from "./json/read-object.js";
export { JsonColumns } from "./json/read-types.js";
export { CellReader } from "./values/cell-reader.js";
export { withDeclaredTypes } from "./values/declared-types.js";
