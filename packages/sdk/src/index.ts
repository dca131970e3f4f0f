export { BatchBuilder } from "./batch/batch-builder.js";
export { BatchQueue } from "./batch/batch-queue.js";
export { ChangeBuffer } from "./batch/change-buffer.js";
export { ABSENT_CELL, type BatchSchema, NULL_CELL, OPERATIONS, type Operation, RowBatch } from "./batch/row-batch.js";
export { TabTextEncoder } from "./batch/tab-text.js";
export type { Row, Value } from "./canonical/decode-value.js";
export { isJson, jsonTokens, splitArrayBounds } from "./canonical/json.js";
export { floatText, plainDecimal } from "./canonical/numbers.js";
export { parseCalendar, parseInterval, withUtcOffset } from "./canonical/times.js";
export type * from "./contracts/change-sink.js";
export type * from "./contracts/changes.js";
export type * from "./contracts/connection.js";
export type * from "./contracts/ddl.js";
export type * from "./contracts/definitions.js";
export type * from "./contracts/dialect.js";
export type * from "./contracts/ledger.js";
export type * from "./contracts/read-request.js";
export type * from "./contracts/related-rows.js";
export type * from "./contracts/sink.js";
export type * from "./contracts/snapshot.js";
export type * from "./contracts/source.js";
export type * from "./contracts/subset.js";
export type * from "./contracts/transaction.js";
export { abortedError, driverError, errorCodeOf, messageOf, takenOverError } from "./errors/driver-error.js";
export { type ErrorCode, type ErrorData, type ErrorDetails, TableferryError } from "./errors/error.js";
export { isRefusal } from "./errors/refusal.js";
export { spellOption } from "./errors/spell-option.js";
export { groupBy } from "./group-by.js";
export { Lifeline } from "./lifeline.js";
export type * from "./logical-type.js";
export { decimalDigits, integerRange, isBinary, textCapacity } from "./logical-type.js";
export type * from "./schema.js";
export { tableKey, uniqueKeys } from "./schema.js";
export {
  parameterChoice,
  parameterFile,
  parseServerUrl,
  type ServerUrl,
  serverLabel,
} from "./server-url.js";
export { absentDatabase, type SqlClient, type TextRow, textRow } from "./sql/connection/client.js";
export { closeOnAbort } from "./sql/connection/guard-client.js";
export { divertSocket, sharedBufferSocket } from "./sql/connection/socket.js";
export type { Reconnect, ServerSession } from "./sql/connection/watchdog.js";
export type { Evolution } from "./sql/ddl/evolution.js";
export { foreignKeysWith, standardDdl } from "./sql/ddl/standard-ddl.js";
export {
  columnDefinitions,
  evaluator,
  sequenceDefinition,
  standardDefinitions,
  usedSequences,
  viewQuery,
} from "./sql/ddl/standard-definitions.js";
export type * from "./sql/definition.js";
export { type InformationSchemaOptions, informationSchemaCatalog } from "./sql/source/information-schema.js";
export { type KeyRow, keysFromRows } from "./sql/source/key-rows.js";
export { LOCK_WAIT_SECONDS, type SnapshotReads, type SqlSnapshot } from "./sql/source/snapshot.js";
export { sqlDialect, sqlSourceDialect } from "./sql/sql-dialect.js";
export type * from "./sql/staging/staging.js";
export { parseDefault } from "./sql/syntax/parse-default.js";
export { compareAsRows, type Quoting, quoting, type SqlSyntax } from "./sql/syntax/syntax.js";
export { isToken, parenthesized, splitAtCommas, type Token, tokenize } from "./sql/syntax/tokenize.js";
export { existingTables } from "./sql/target/existing-tables.js";
export { insertLoad } from "./sql/target/insert-load.js";
export type { BoundQuery, BoundValue, NamedLocks, SqlTarget, TableLoad } from "./sql/target/target.js";
