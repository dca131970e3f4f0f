import type { Job, Pipeline } from "@tableferry/core";
import { didYouMean } from "@tableferry/sdk";
import { type Entry, parseHocon } from "./hocon.js";
import { readSink, readSource } from "./jdbc-blocks.js";
import { ENV } from "./option-table.js";
import { type Reading, readOptions } from "./read-options.js";
import { SourceText } from "./source-text.js";
import { expandVariables, type Variables } from "./variables.js";

const SECTIONS = ["env", "source", "transform", "sink"];

export function readJobFile(path: string, variables: Variables, warn: (message: string) => void): Job {
  return readJob(SourceText.read(path), variables, warn);
}

export function readJob(source: SourceText, variables: Variables, warn: (message: string) => void): Job {
  const reading = { source, warn };
  const root = expandVariables(parseHocon(source), variables, source);
  const top = root.kind === "block" ? root.entries : [];
  const stray = top.find(({ key }) => !SECTIONS.includes(key.toLowerCase()));
  if (stray)
    throw source.error(
      stray.at,
      `a job has no section ${stray.key}`,
      didYouMean(stray.key.slice(0, 100), SECTIONS, "Its sections are env, source and sink."),
    );
  const section = (name: string) =>
    top
      .filter(({ key }) => key.toLowerCase() === name)
      .flatMap(({ key, value }) => {
        if (value.kind === "block") return value.entries;
        throw source.error(value.at, `${key} must be a block`, `Write it as ${key} { ... }.`);
      });

  const [transform] = section("transform");
  if (transform)
    throw source.error(
      transform.at,
      `the transform ${transform.key} is not supported`,
      "Do the same in the source's query.",
      "NOT_SUPPORTED",
    );
  const { jobMode, ...settings } = readOptions({ kind: "block", at: 0, entries: section("env") }, ENV, "env", reading);
  const sources = section("source").map((entry) => ({
    ...readSource(jdbc(entry, "source", reading), reading),
    at: entry.at,
  }));
  const sinks = section("sink").map((entry) => ({ ...readSink(jdbc(entry, "sink", reading), reading), at: entry.at }));
  if (sources.length === 0) throw source.error(0, "the job has no source", 'Add source { Jdbc { url = "..." } }.');
  if (jobMode === "streaming") warn("A Jdbc source is read once, also when job.mode is STREAMING.");
  if (sinks.length === 0) return { ...settings, pipelines: sources.map(({ config }) => ({ source: config })) };

  const outputs = sources.flatMap(({ output }) => output ?? []);
  const pipelines = sinks.flatMap(({ config: target, input, at }): Pipeline[] => {
    const unknown = input?.find((name) => !outputs.includes(name));
    if (unknown !== undefined)
      throw source.error(
        at,
        `no source has the plugin_output ${unknown}`,
        didYouMean(unknown, outputs, "Set it on a source."),
      );
    return sources
      .filter(({ output }) => input?.includes(output ?? "") ?? true)
      .map(({ config }) => ({ source: config, target }));
  });
  for (const { at } of sources.filter(({ config }) => !pipelines.some((pipeline) => pipeline.source === config))) {
    warn(`${source.place(at)}: no sink takes this source, so it isn't read.`);
  }
  return { ...settings, pipelines };
}

function jdbc(entry: Entry, role: string, { source }: Reading): Entry {
  if (entry.key.toLowerCase() === "jdbc") return entry;
  if (entry.value.kind !== "block")
    throw source.error(entry.at, `the option ${entry.key} is outside a plugin's block`, "Put it inside Jdbc { ... }.");
  throw source.error(entry.at, `the ${role} plugin ${entry.key} is not supported`, "Use Jdbc.", "NOT_SUPPORTED");
}
