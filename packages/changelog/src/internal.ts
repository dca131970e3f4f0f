// For Tableferry's own packages, which pin this one's version. It is not public API.

export { ChangelogColumns, expectTable, widened, withKeyRequired } from "./columns.js";
export type { Envelope, Op, Origin } from "./envelopes/envelope.js";
export { EXACT_TYPE, portableType } from "./envelopes/exact-types.js";
export { CHANGELOG_FORMATS, type ChangelogFormat, envelopeOf, isChangelogFormat } from "./formats.js";
export { errorAt, type Input, type Line, type Place, shown, type ValueOptions } from "./input.js";
export { JsonCells } from "./json/read-cells.js";
export { JsonObject } from "./json/read-object.js";
export { JsonColumns } from "./json/read-types.js";
export { parseSchemaOption } from "./options.js";
export { ChangeRows, UNAVAILABLE } from "./rows.js";
export { CellReader } from "./values/cell-reader.js";
export { withDeclaredTypes } from "./values/declared-types.js";
export { readNumber, survivesAsFloat } from "./values/numbers.js";
export { clockOf, fromEpoch, readCalendar } from "./values/times.js";
export { Unreadable } from "./values/unreadable.js";
