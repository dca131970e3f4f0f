import { type Options, read, type SourceConfig } from "@tableferry/core";
import { isServiceStop } from "../commands/read.js";
import { describeSource } from "../job-file/describe-source.js";
import type { Settings } from "../job-file/wiring.js";
import { checkCatalog, withKeys } from "./catalog.js";
import type { Assertions } from "./rules.js";
import { failed, isNamed, rulesFor, TableAsserter } from "./table-asserter.js";

/** Reads the sources and checks their rows against the rules. Returns each table's row count. */
export async function assertRows(
  settings: Settings,
  sources: SourceConfig[],
  assertions: Assertions,
  options: Options,
) {
  const described = [];
  for (const source of sources) described.push({ source, tables: await describeSource(source, options) });
  const tables = described.flatMap((each) => each.tables);
  const found = `The job's tables are ${tables
    .slice(0, 20)
    .map(({ label }) => label)
    .join(", ")}.`;
  const { tableNames } = assertions;
  const missing = tableNames?.find((path) => !tables.some((table) => isNamed(table, path)));
  const extra = tableNames && tables.find((table) => !tableNames.some((path) => isNamed(table, path)));
  if (missing !== undefined || extra)
    throw failed(
      assertions,
      `the job breaks the rule table-names: it ${extra ? `also has ${extra.label}` : `lacks ${missing}`}`,
      found,
    );
  const stray = assertions.tables.find(
    ({ path }) => path !== undefined && !tables.some((table) => isNamed(table, path)),
  );
  if (stray) throw failed(stray, `the job breaks the rule table_path ${stray.path}: it has no such table`, found);

  for (const each of assertions.tables.some(({ catalog }) => catalog) ? described : []) {
    for (const table of await withKeys(each.source, each.tables, options))
      for (const { catalog } of rulesFor(table, assertions.tables)) if (catalog) checkCatalog(table, catalog);
  }

  const checks = new Map(tables.map((table) => [table.label, new TableAsserter(table, assertions.tables)]));
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, options.signal ?? ended.signal]);
  async function take(source: SourceConfig): Promise<void> {
    try {
      for await (const { table, input } of read({ ...settings, source }, { ...options, signal }))
        if (input) checks.get(table)?.take(input);
    } catch (error) {
      if (!isServiceStop(error, settings, options)) throw error;
    }
  }
  if (settings.follow) await Promise.all(sources.map(take)).finally(() => ended.abort());
  else for (const source of sources) await take(source);
  for (const check of checks.values()) check.end();
  return [...checks].map(([source, { rows }]) => ({ source, rows }));
}
