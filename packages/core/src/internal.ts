// For @tableferry/cli and @tableferry/temporal, which are released along with this package. It is not a public API.
export { lead } from "./commands/lead.js";
export { type PortableJob, portable } from "./distributed/portable.js";
export { type RangeOrder, RangeRunner } from "./distributed/range-runner.js";
export { SnapshotLost } from "./distributed/rounds.js";
export { errorWithoutRows, mayQuoteRows, restoreErrors, resultWithoutRows } from "./distributed/withhold.js";
export { withContext } from "./job/call.js";
export { followingChangelogs } from "./job/changelog-job.js";
export { endpointOf } from "./job/endpoint.js";
export { findDialect, loadDialect } from "./job/find-dialect.js";
export { fillPlaceholders } from "./job/placeholders.js";
export { mappedColumns, sqlOf } from "./job/plan-format.js";
export { failureOf } from "./job/run-result.js";
export { shapedName } from "./job/shape/format.js";
export { MASK_RULES, OPERATION_NAMES } from "./job/shape/options.js";
export { changeName, renamedId, renamedLabel } from "./job/shape/stage-tables.js";
export type { Round, Submission } from "./job/submission.js";
export { defaultParallelism } from "./job/validate-job.js";
export { digest } from "./ledger/format.js";
