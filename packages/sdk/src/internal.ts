// For Tableferry's own packages, which pin this one's version. It is not public API, and no dialect needs it.
export { borrowCells, doneWithBatch, returnCells, returnMemory } from "./batch/batch-memory.js";
export { freeChanges } from "./batch/change-buffer.js";
export { freeBatch, freeMemory } from "./batch/free-memory.js";
export { withRoom } from "./batch/row-batch.js";
export { decodeValue } from "./canonical/decode-value.js";
export { escapeJsonControls, jsonValue } from "./canonical/json-value.js";
export { shortestFloat32 } from "./canonical/numbers.js";
export { canonicalTime, canonicalTimestamp, canonicalUuid } from "./canonical/spellings.js";
export { ONE_WORD_TYPES } from "./declared-types.js";
export { didYouMean, nearest } from "./errors/nearest.js";
export { isRefusedRead } from "./errors/refusal.js";
export { spellOptionsAsFlags } from "./errors/spell-option.js";
export { formatFlatPath, parseFlatPath } from "./flat-path.js";
export { moment } from "./moment.js";
export { officialPackage, packagesForScheme } from "./official-packages.js";
export { withoutPasswords } from "./server-url.js";
export { encodingOfStart } from "./text-encoding.js";
export { fixedSnapshot, NO_KEY_STATEMENTS } from "./without-sql.js";
