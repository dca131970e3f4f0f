import { createHash } from "node:crypto";
import { type Options, TableferryError, type TargetConfig } from "@tableferry/core";
import { fillPlaceholders } from "@tableferry/core/internal";
import { groupBy } from "@tableferry/sdk";
import { describeSource, withoutTables } from "./describe-source.js";
import type { Copy } from "./wiring.js";

/**
 * Splits a copy whose target connection has placeholders into a pipeline for each value. Core fills in those of names
 * and SQL.
 */
export async function perTableTargets(copies: readonly Copy[], options: Options): Promise<Copy[]> {
  const result: Copy[] = [];
  for (const { source, target } of copies) {
    if (!JSON.stringify(connectionOf(target, (text) => text)).includes("${")) {
      result.push({ source, target });
      continue;
    }
    const tables = (await describeSource(source, options)).map((table) => ({
      label: table.origin.label,
      connection: connectionOf(target, (text) => fillPlaceholders(text, table, checked)),
    }));
    for (const group of groupBy(tables, ({ connection }) => JSON.stringify(connection)).values()) {
      const others = tables.filter((table) => !group.includes(table)).map(({ label }) => label);
      // Each pipeline reads the log by itself, so it needs its own slot.
      const slotName =
        source.slotName && `${source.slotName.slice(0, 54)}_${digest(JSON.stringify(group[0]?.connection))}`;
      result.push({
        source: { ...withoutTables(source, others), slotName, serverId: undefined },
        target: { ...target, ...group[0]?.connection },
      });
    }
  }
  return result;
}

const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 8);

function connectionOf({ url, user, properties }: TargetConfig, fill: (text: string) => string) {
  return {
    url: fill(url),
    user: user && fill(user),
    properties: properties && Object.fromEntries(Object.entries(properties).map(([name, text]) => [name, fill(text)])),
  };
}

/** Rejects a name that could redirect a URL to another folder or host. */
function checked(name: string): string {
  if (/^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_$ -]*$/u.test(name)) return name;
  throw new TableferryError("INVALID_JOB", `the name ${name} can't be put into a URL or a path by a placeholder`, {
    hint: "Give this table a sink of its own.",
  });
}
