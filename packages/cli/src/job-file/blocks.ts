// The parsed form of a plugin's block, before sources and sinks are wired together.
import type { SourceConfig, Stage, TargetConfig } from "@tableferry/core";
import type { Assertions } from "../assert/rules.js";
import type { FieldType } from "./schema/field-type.js";

export interface SourceBlock {
  at: number;
  config: SourceConfig;
  output?: string;
  /** Target options that it sets for each of its sinks, unless the sink sets them itself. */
  defaults?: Partial<TargetConfig>;
  /** For a list of changes: the same source as plain rows, for a sink that can only add rows. */
  asRows?: SourceConfig;
  /** The rows and maps that its schema declares, by column. Transforms can reach into them. */
  nested?: NestedTypes;
  /** Set for a CDC or Kafka source. With `endsByDefault`, it goes on past its end only in a STREAMING job. */
  log?: { serverIds?: [number, number]; readers: number; endsByDefault?: boolean };
}

export type NestedTypes = ReadonlyMap<string, FieldType>;

export interface TransformBlock {
  at: number;
  input?: string[];
  output?: string;
  /** The table after a query's FROM. */
  from?: string;
  /** At most one of them applies to a table. */
  stages(nested: NestedTypes): Stage[];
}

/** What a source's reader is told of the rest of the job. */
export interface SourcePlace {
  /** Its position among the sources, from 0. */
  index: number;
  /** That of `env`. */
  parallelism?: number;
}

export type SinkBlock = { at: number; input?: string[] } & (
  | { kind: "target"; config: TargetConfig; retries?: number; columns?: string[] }
  | { kind: "console" }
  | { kind: "assert"; assertions: Assertions }
);
