import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENGINES, startServer } from "@tableferry/testkit";
import { findServerFolder, howToGet } from "@tableferry/testkit/internal";

const ODD_MYSQL = {
  default_time_zone: "+05:45",
  character_set_server: "latin1",
  collation_server: "latin1_swedish_ci",
  autocommit: "0",
  sql_mode: "ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE,NO_ZERO_IN_DATE,ONLY_FULL_GROUP_BY",
  max_allowed_packet: "64M",
};

/** Defaults under which a careless client would change values. Every test runs against them. */
export const SETTINGS = {
  postgres: {
    timezone: "Pacific/Chatham",
    datestyle: "SQL, DMY",
    intervalstyle: "sql_standard",
    bytea_output: "escape",
    extra_float_digits: "-3",
    standard_conforming_strings: "off",
    array_nulls: "off",
  },
  mariadb: { ...ODD_MYSQL, sql_mode: `${ODD_MYSQL.sql_mode},EMPTY_STRING_IS_NULL` },
  mysql: ODD_MYSQL,
};

export default async function startServers({ provide }) {
  const started = await Promise.allSettled(
    ENGINES.map((engine) => startServer(engine, { settings: SETTINGS[engine] })),
  );
  const servers = started.flatMap((result) => result.value ?? []);
  const stop = () => Promise.all(servers.map((server) => server.stop()));
  const report = ENGINES.map((engine, at) => {
    const { value, reason } = started[at];
    return value
      ? `${engine}: ran (${value.origin})`
      : `${engine}: SKIPPED. ${reason?.message ?? ""} To get it, ${howToGet(engine)}.`;
  });
  const problems = process.env.CI === "true" ? await problemsInCi(started) : [];
  if (problems.length > 0) {
    await stop();
    throw new Error([...problems, ...report].join("\n"));
  }
  // Test files that start at once would each install it.
  if (process.env.CI === "true") await findServerFolder("kafka");
  provide("servers", Object.fromEntries(servers.map(({ engine, url, programs }) => [engine, { url, programs }])));
  // Tests start Temporal and Kafka in other processes, and make these files when they have.
  const folder = mkdtempSync(join(tmpdir(), "tableferry-summary-"));
  const temporalMarker = join(folder, "temporal");
  provide("temporalMarker", temporalMarker);
  const kafkaMarker = join(folder, "kafka");
  provide("kafkaMarker", kafkaMarker);
  return async () => {
    await stop();
    const kafka = existsSync(kafkaMarker)
      ? `kafka: ran (${readFileSync(kafkaMarker, "utf8")})`
      : "kafka: SKIPPED. No test started it. Its tests need a recent kcat or micromamba.";
    const temporal = existsSync(temporalMarker)
      ? "temporal: ran"
      : "temporal: SKIPPED. No test started it. Its tests need Temporal's command or micromamba.";
    rmSync(folder, { recursive: true });
    console.log(["sqlite: ran", ...report, temporal, kafka].join("\n"));
  };
}

/** What would make CI pass with tests skipped. `started` has the outcome of starting each of the `ENGINES`. */
export async function problemsInCi(started, findPrograms = findServerFolder) {
  const problems = [];
  for (const [at, engine] of ENGINES.entries()) {
    const { status, value } = started[at];
    if (status === "rejected") problems.push(`In CI, ${engine} must not fail to start.`);
    // SQL Server needs Docker, which not every CI machine has.
    else if (engine === "mssql") continue;
    else if (!value) problems.push(`In CI, ${engine} must run.`);
    else if (!(await findPrograms(engine).catch(() => undefined))) {
      problems.push(`In CI, the programs of ${engine} must be installed, for tests that restart a server.`);
    }
  }
  return problems;
}
