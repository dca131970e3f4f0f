import type { Flags } from "../flags.js";
import { readAssertSink } from "./assert-block.js";
import type { SinkBlock } from "./blocks.js";
import { readCdcSource } from "./cdc-block.js";
import { readFakeSource } from "./fake/fake-block.js";
import { readFileSink, readFileSource } from "./file-blocks.js";
import { parseHocon } from "./hocon.js";
import { readJdbcSink, readJdbcSource } from "./jdbc-blocks.js";
import { readKafkaSink } from "./kafka/sink-block.js";
import { readKafkaSource } from "./kafka/source-block.js";
import { CONSOLE } from "./options/checks.js";
import { ENV } from "./options/env.js";
import { type ParseContext, readOptions } from "./read-options.js";
import { pluginOf, sectionsOf } from "./sections.js";
import { SourceText } from "./source-text.js";
import { readTransform } from "./transforms/read-transform.js";
import type { Entry } from "./tree.js";
import { expandVariables, type Variables } from "./variables.js";
import { type Wiring, wire } from "./wiring.js";
import { parseYaml } from "./yaml.js";

export interface JobFile extends Wiring {
  /** The file's settings that are for the command, not for the job. */
  flags: Pick<
    Flags,
    "dialect" | "knexfile" | "dryRun" | "scan" | "allowExtra" | "logFormat" | "json" | "quiet" | "verbose"
  >;
}

const MOST_WARNINGS = 100;

const SOURCES = {
  Jdbc: readJdbcSource,
  "MySQL-CDC": readCdcSource,
  "Postgres-CDC": readCdcSource,
  LocalFile: readFileSource,
  FakeSource: readFakeSource,
  Kafka: readKafkaSource,
};
const SINKS = {
  Jdbc: readJdbcSink,
  Console: readConsoleSink,
  LocalFile: readFileSink,
  Assert: readAssertSink,
  Kafka: readKafkaSink,
};

function readConsoleSink({ value, at }: Entry, context: ParseContext): SinkBlock {
  const { input, prints = true } = readOptions(value, CONSOLE, context);
  // A Console sink that doesn't print becomes an Assert sink with no rules, which only reads the rows.
  const assertions = { tables: [], place: () => context.source.place(at) };
  return prints ? { kind: "console", at, input } : { kind: "assert", at, input, assertions };
}

export function readJobFile(path: string, variables: Variables, warn: (message: string) => void): JobFile {
  return readJob(SourceText.read(path), variables, warn);
}

export function readJob(source: SourceText, variables: Variables, warn: (message: string) => void): JobFile {
  let warnings = 0;
  const context: ParseContext = {
    source,
    warn(at, message) {
      if (++warnings > MOST_WARNINGS)
        throw source.error(at, `the job has more than ${MOST_WARNINGS} warnings`, "Correct those above.");
      warn(`${source.place(at)}: ${message}`);
    },
  };
  const root = isYaml(source) ? parseYaml(source) : parseHocon(source);
  const sections = sectionsOf(expandVariables(root, variables, source), source);
  const at = sections.env[0]?.at ?? 0;
  const { dialect, knexfile, dryRun, scan, allowExtra, logFormat, json, quiet, verbose, ...env } = readOptions(
    { kind: "block", at, entries: sections.env },
    ENV,
    context,
  );
  const sources = sections.source.flatMap((entry, index) =>
    SOURCES[pluginOf(entry, "source", source)](entry, context, { index, parallelism: env.parallelism }),
  );
  const transforms = sections.transform.map((entry) => readTransform(entry, context));
  const sinks = sections.sink.map((entry) => SINKS[pluginOf(entry, "sink", source)](entry, context));
  if (sources.length === 0) throw source.error(0, "the job has no source", 'Add source { Jdbc { url = "..." } }.');
  return {
    ...wire({ ...env, at }, sources, transforms, sinks, context),
    flags: { dialect, knexfile, dryRun, scan, allowExtra, logFormat, json, quiet, verbose },
  };
}

/** Whether the file is YAML. JSON is read as HOCON, its superset. A pipe has no extension, so its text decides. */
function isYaml({ name, text }: SourceText): boolean {
  if (/\.(ya?ml|conf|hocon|json)$/i.test(name)) return /\.ya?ml$/i.test(name);
  return /^source: *(#.*)?\n(?! *[{[])/m.test(text);
}
