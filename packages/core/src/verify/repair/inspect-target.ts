// What a repair must know of its target before it compares anything. It only reads.
import type { ChangeSink, Ddl, ExistingTable, ReplicaSupport, WriteRules } from "@tableferry/sdk";
import { groupBy, spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import type { TargetConfig } from "../../job/job.js";
import { triggersOffFor } from "../../plan/target/triggers.js";
import { type End, openSink } from "../../source/connect.js";
import type { PlannedPipeline } from "../sides.js";
import type { TableCheck } from "../verify-plan.js";
import { type WritingJob, writingJobs } from "./recorded-jobs.js";
import { refusalOfTable, whyPartial } from "./refusals.js";
import { type OwnRules, type RepairedTable, repairedTable } from "./repaired-table.js";

export interface InspectedTarget {
  end: End<TargetConfig>;
  support: ReplicaSupport | undefined;
  tables: Map<TableCheck, InspectedTable>;
}

export interface InspectedTable {
  /** Unset if the target has no such table. */
  table?: RepairedTable;
  /** Why none of its rows can be written. */
  refusal?: TableferryError;
  /** Why its extra rows may be there on purpose. */
  partial?: string;
  /** Another pipeline of the job fills it too. */
  isShared: boolean;
  jobs: WritingJob[];
  /** Which table it is, among those of all pipelines. */
  place: string;
}

/** One result for each pipeline. It throws if a target takes no changes. */
export async function inspectTargets(pipelines: readonly PlannedPipeline[]): Promise<InspectedTarget[]> {
  const targets: InspectedTarget[] = [];
  for (const planned of pipelines) targets.push(await inspect(planned));
  const all = targets.flatMap(({ tables }) => [...tables.values()]);
  for (const alike of groupBy(all, ({ place }) => place).values()) {
    for (const table of alike) table.isShared = alike.length > 1;
  }
  return targets;
}

async function inspect(planned: PlannedPipeline): Promise<InspectedTarget> {
  const { setup, plan, context } = planned;
  const end = setup.target as End<TargetConfig>;
  const sink = await openSink(end, context, true);
  try {
    const { changes } = sink;
    const ddl = sink.ddl as Ddl;
    if (!changes || changes.isLog) {
      const message = `a ${end.dialect.name} target can't be repaired, since its rows can't be changed in place`;
      throw notSupported(message, `Copy the tables that differ again, with ${spellOption("mode", "replace")}.`);
    }
    const support = ddl.missingDatabase ? undefined : await changes.replicaSupport?.();
    const writeRules = await writeRulesOf(plan.tables, changes);
    const { server, database } = ddl.location;
    const tables = new Map<TableCheck, InspectedTable>();
    for (const [check, jobs] of await writingJobs(planned, sink)) {
      const { existing, target } = check;
      const inspected: InspectedTable = {
        refusal: refusalOfTable(check, jobs),
        partial: whyPartial(check, setup.source.config, end.config, jobs),
        isShared: false,
        jobs,
        place: JSON.stringify([server, existing?.id.database ?? database, existing ? tableKey(existing.id) : target]),
      };
      tables.set(check, inspected);
      if (!existing) continue;
      const more = writeRules.get(existing);
      const rules = ownRules(existing, more, support);
      if (end.config.triggers === "off" && rules.triggers.length > 0) {
        const off = await triggersOffFor({ ...existing, triggers: rules.triggers }, target, { ...end, ddl });
        if (off instanceof TableferryError) inspected.refusal ??= off;
        else Object.assign(rules, { triggers: [], before: off.before, after: [...rules.after, ...off.after] });
      }
      inspected.table = repairedTable(check, withKeysOfRelatives(existing, more), rules);
    }
    return { end, support, tables };
  } finally {
    await sink.close?.();
  }
}

async function writeRulesOf(checks: readonly TableCheck[], changes: ChangeSink) {
  const tables = checks.flatMap(({ existing }) => existing ?? []);
  const rules = tables.length > 0 ? await changes.writeRules?.(tables.map(({ id }) => id)) : undefined;
  return new Map(tables.map((table, at) => [table, rules?.[at]]));
}

function ownRules(table: ExistingTable, more: WriteRules | undefined, support: ReplicaSupport | undefined): OwnRules {
  const triggers = more?.triggers ?? table.triggers ?? [];
  if (support?.foreignKeys !== "bypass") return { triggers, before: [], after: [] };
  return {
    triggers: support.bypassesTriggers ? (more?.replicaTriggers ?? []) : triggers,
    before: [],
    after: more?.replicaChecks ?? [],
  };
}

function withKeysOfRelatives(table: ExistingTable, more: WriteRules | undefined): ExistingTable {
  return {
    ...table,
    foreignKeys: [...(table.foreignKeys ?? []), ...(more?.foreignKeys ?? [])],
    referencedBy: [...table.referencedBy, ...(more?.referencedBy ?? [])],
  };
}
