import type { Location } from "@tableferry/sdk";
import { isSink, type Pipeline } from "../job/job.js";
import type { ValidJob } from "../job/validate-job.js";
import { digest } from "./format.js";

/** How a pipeline is identified in its target's ledger. */
export interface Identity {
  id: string;
  name?: string;
  /** The source's label. */
  source?: string;
}

export function namedId(name: string, pipeline: number): string {
  return digest(["name", name, pipeline], 12);
}

/** A database's label, the same for every login. */
export const withoutUser = (label: string) => label.replace(/\/\/[^/]*@/, "//");

/** A job is identified by its name, or else by its source, its tables and where they go. */
export function identify(job: ValidJob, pipeline: number, { label }: Location): Identity {
  const { name } = job;
  if (name !== undefined) return { id: namedId(name, pipeline), name, source: label };
  const { source, target } = job.pipelines[pipeline] as Pipeline;
  const paths = source.tables
    ?.map((table) => (typeof table === "string" ? table : (table.path ?? JSON.stringify(table.match) ?? "")))
    .sort();
  const { into, routes, database, schema, query } =
    target && !isSink(target) ? target : ({} as Record<string, undefined>);
  return {
    id: digest([withoutUser(label), paths, query ?? into, routes, database, schema, pipeline], 12),
    source: label,
  };
}
