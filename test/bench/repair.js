import { strict as assert } from "node:assert";
import { digest } from "./lab.js";
import { measure, tableferry } from "./measure.js";

/** How many rows the MariaDB server has sent to all its clients. */
async function rowsSent(source) {
  const [[, rows]] = await source.query("SHOW GLOBAL STATUS LIKE 'Rows_sent'");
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
    const before = await rowsSent(source);
    const counts = `${rows.toLocaleString("en")} changed`;
    const counted = await measure(`(${tableferry(source, target, "", "verify")}; test $? = 3) | grep -F '${counts}'`);
    const passes = ((await rowsSent(source)) - before) / rows;
    const repaired = await measure(tableferry(source, target, "--repair --force", "verify"));
    assert.equal(await digest(target), source.digest, "the repair left the table different");
    await end();
    const figures = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`;
    return [
      `verify: ${figures(counted)}, ${passes.toFixed(1)} passes over the source`,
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
