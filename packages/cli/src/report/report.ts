// One page about a plan, a run or a comparison, to hand to a team.

import type { Plan, RunResult, TableComparison, VerifyResult } from "@tableferry/core";
import { hidePasswords } from "@tableferry/core/internal";
import { groupBy } from "@tableferry/sdk";
import { type PlacedItem, placedItems } from "../output/left-behind.js";
import { describeRow } from "../output/print-differences.js";
import { counted, duration, grouped, shownName } from "../output/text.js";
import { bar, type Content, html, page, section } from "./html.js";

/** What a command has found. A run has its plan too, unless it follows changes or runs elsewhere. */
export interface Findings {
  plan?: Plan;
  result?: RunResult;
  comparison?: VerifyResult;
}

export function reportPage(findings: Findings): string {
  const { plan, result, comparison } = findings;
  const compared = comparison?.tables ?? result?.verified ?? [];
  const withItems = result ?? plan;
  const items = withItems ? placedItems(withItems) : [];
  const warnings = (result ?? comparison ?? plan)?.warnings ?? [];
  const title = (result && "Tableferry run") ?? (comparison ? "Tableferry comparison" : "Tableferry plan");
  return page(title, [
    plan?.pipelines.map(({ source, target }) => html`<p class="ends">From ${source} to ${target}</p>`),
    verdict(findings, compared, items),
    section("Failures", ["Table", "Error"], failures(result, compared)),
    differences(compared),
    leftBehind(
      "Left behind, so the target behaves differently",
      items.filter(({ affects }) => affects === "behaviour"),
    ),
    badValues(findings),
    section(
      "Warnings",
      ["Warning"],
      warnings.map((warning) => [hidePasswords(warning)]),
    ),
    sizes(findings),
    changedTypes(plan),
    leftBehind(
      "Left behind, with no change of behaviour",
      items.filter(({ affects }) => affects === "speed"),
    ),
  ]);
}

function verdict(
  { plan, result, comparison }: Findings,
  compared: readonly TableComparison[],
  items: PlacedItem[],
): Content {
  const failed = result?.tables.filter(({ status }) => status !== "done").length ?? 0;
  const differing = compared.filter(({ status }) => status !== "same").length;
  const lacking = items.filter(({ affects }) => affects === "behaviour").length;
  const sentences = [
    result &&
      `Copied ${counted(result.rows, "row")} of ${counted(result.tables.length, "table")} in ${duration(result.seconds)}.`,
    !result && plan && `${counted(plan.tables.length, "table")} would be copied. Nothing was changed.`,
    comparison && `Compared ${counted(compared.length, "table")} in ${duration(comparison.seconds)}.`,
    failed > 0 && `${counted(failed, "table")} didn't finish.`,
    compared.length > 0 &&
      (differing > 0
        ? `${counted(differing, "table")} didn't pass the comparison.`
        : "The rows are the same on both sides."),
    lacking > 0 && `Left behind: ${counted(lacking, "thing")} that the application may need.`,
  ];
  const warned = lacking > 0 ? "warn" : "good";
  return html`<p class="verdict ${failed + differing > 0 ? "bad" : warned}">${sentences.filter(Boolean).join(" ")}</p>`;
}

function failures(result: RunResult | undefined, compared: readonly TableComparison[]): Content[][] {
  return [...(result?.tables ?? []), ...compared].flatMap(({ source, error }) =>
    error ? [[shownName(source), hidePasswords(error.message)]] : [],
  );
}

function sizes({ plan, result, comparison }: Findings): Content {
  const bytes = new Map(plan?.tables.map(({ source, estimatedBytes }) => [source, estimatedBytes]));
  const tables: { source: string; target: string; rows?: number; seconds?: number }[] =
    result?.tables ??
    comparison?.tables.map((table) => ({ ...table, rows: table.sourceRows })) ??
    plan?.tables.map((table) => ({ ...table, rows: table.estimatedRows })) ??
    [];
  type Table = (typeof tables)[number];
  const charts = [
    { head: result || comparison ? "Rows" : "Estimated rows", of: (table: Table) => table.rows, label: grouped },
    { head: "Estimated size", of: (table: Table) => bytes.get(table.source), label: inBytes },
    { head: "Time", of: (table: Table) => table.seconds, label: duration },
  ]
    .filter(({ of }) => tables.some((table) => of(table) !== undefined))
    .map((chart) => ({ ...chart, largest: tables.reduce((most, table) => Math.max(most, chart.of(table) ?? 0), 0) }));
  const rows = tables
    .toSorted((a, b) => (b.rows ?? 0) - (a.rows ?? 0))
    .map((table) => [
      shownName(table.source),
      table.target,
      ...charts.map(({ of, label, largest }) => bar(of(table) ?? 0, largest, label(of(table) ?? 0))),
    ]);
  return section("Tables", ["Source", "Target", ...charts.map(({ head }) => head)], rows);
}

function inBytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, count)) / 3));
  return `${(count / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** One row for each pair of types, since a schema has few of those and many columns. */
function changedTypes(plan: Plan | undefined): Content {
  const all =
    plan?.tables.flatMap(({ source, changedTypes = [] }) => changedTypes.map((each) => ({ ...each, source }))) ?? [];
  const pairs = [...groupBy(all, ({ from, to }) => JSON.stringify([from, to])).values()];
  const rows = pairs.map((same) => {
    const columns = same.map(({ source, column }) => `${shownName(source)}.${column}`);
    const { from, to, why } = same[0];
    return [
      from,
      why ? `${to}, since ${why}` : to,
      same.length === 1 ? columns : folded(counted(same.length, "column"), columns.join("\n")),
    ];
  });
  return section("Changed types", ["In the source", "In the target", "Columns"], rows);
}

const folded = (summary: string, text: string) =>
  html`<details><summary>${summary}</summary><pre>${text}</pre></details>`;

function leftBehind(title: string, items: readonly PlacedItem[]): Content {
  const rows = items.map(({ table, kind, name, reason, sql }) => [
    table,
    kind,
    name,
    [reason, sql !== undefined && folded("The source's definition", sql)],
  ]);
  return section(title, ["Table", "Kind", "Name", "Why"], rows);
}

function badValues({ plan, result }: Findings): Content {
  const tables =
    result?.tables.map(({ source, alteredValues }) => ({ source, badValues: alteredValues })) ?? plan?.tables ?? [];
  const rows = tables.flatMap(({ source, badValues = [] }) =>
    badValues.map(({ column, count, example }) => [shownName(source), column, grouped(count), example]),
  );
  return section("Values that the target can't hold", ["Table", "Column", "Count", "Example"], rows);
}

function differences(compared: readonly TableComparison[]): Content {
  const rows = compared
    .filter(({ status }) => status === "different")
    .map(({ source, missing, extra, changed, examples, schemaDifferences }) => {
      const lines = examples.flatMap(describeRow);
      return [
        shownName(source),
        grouped(missing),
        grouped(extra),
        grouped(changed),
        html`<pre>${[...schemaDifferences, ...lines].join("\n")}</pre>`,
      ];
    });
  return section("Differences", ["Table", "Missing", "Extra", "Changed", "Examples"], rows);
}
