import { strict as assert } from "node:assert";
import { digest } from "./lab.js";
import { measure, tableferry } from "./measure.js";

/** The rows that PostgreSQL has read from the table by any path, once its sessions have reported them. */
async function rowsRead(target) {
  const others =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";
  while ((await target.query(others))[0][0] !== "1") await target.query("SELECT pg_sleep(0.05)");
  await target.query("SELECT pg_stat_force_next_flush()");
  const [[rows]] = await target.query(
    "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'lineitem'",
  );
  return Number(rows);
}

export function repairs(rows) {
  let copied;
  /** One copy serves every run, since each repair leaves it right again. */
  async function ends(lab) {
    const source = await lab.source("mariadb", rows);
    if (!copied) {
      copied = await lab.empty("postgres");
      await measure(tableferry(source, copied));
      await copied.query("VACUUM ANALYZE lineitem");
    }
    return [source, copied];
  }

  async function end() {
    await copied?.close();
    copied = undefined;
  }

  const verifying = (name, flags, damage) => ({
    name,
    async prepare(lab) {
      const [source, target] = await ends(lab);
      if (damage) await target.query(damage);
      return {
        command: tableferry(source, target, flags, "verify"),
        check: async () => assert.equal(await digest(target), source.digest, `${name} left the table different`),
      };
    },
  });

  const spread = (count, offset) =>
    `SELECT ${offset} + n * ${Math.floor(rows / count)} FROM generate_series(0, ${count - 1}) n`;
  const hundredRows = `UPDATE lineitem SET tax = 9 WHERE id IN (${spread(60, 1)});
    DELETE FROM lineitem WHERE id IN (${spread(20, 7)});
    CREATE TEMPORARY TABLE stray AS SELECT * FROM lineitem WHERE id IN (${spread(20, 13)});
    UPDATE stray SET id = -id; INSERT INTO lineitem SELECT * FROM stray; DROP TABLE stray`;

  async function allDiffer(lab) {
    const [source, target] = await ends(lab);
    await target.query("UPDATE lineitem SET tax = 9");
    await target.query("VACUUM ANALYZE lineitem");
    const before = await rowsRead(target);
    const counts = `${rows.toLocaleString("en")} changed`;
    const counted = await measure(`(${tableferry(source, target, "", "verify")}; test $? = 3) | grep -F '${counts}'`);
    const passes = ((await rowsRead(target)) - before) / rows;
    const repaired = await measure(tableferry(source, target, "--repair", "verify"));
    assert.equal(await digest(target), source.digest, "the repair left the table different");
    await end();
    const figures = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`;
    return [
      `verify: ${figures(counted)}, ${passes.toFixed(1)} passes over the target`,
      `verify --repair: ${figures(repaired)}`,
    ];
  }

  return [
    {
      title: "Repair of 100 rows, MariaDB to PostgreSQL",
      ours: verifying("tableferry verify --repair", "--repair", hundredRows),
      others: [verifying("tableferry verify, clean", "")],
      end,
    },
    { title: "Repair of a table in which every row differs, MariaDB to PostgreSQL", report: allDiffer },
  ];
}
