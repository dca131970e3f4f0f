// What filters, computed columns and masks cost, over the plain copy.
import { strict as assert } from "node:assert";
import { digest } from "./lab.js";
import { shellQuote, tableferry } from "./measure.js";

/** It keeps 98% of the rows, so that the target has about as much to do. */
const CONDITION = "quantity > 1 AND shipdate >= '1992-01-01'";
const COMPUTED = { net: "extendedprice * (1 - discount)", route: "lower(shipmode) || '-' || returnflag" };
const NAMES = { postgres: "PostgreSQL", mariadb: "MariaDB" };

const flags = (name, ...values) => values.map((value) => `--${name} ${shellQuote(value)}`).join(" ");
const one = async (database, sql) => (await database.query(sql))[0].join(" ");

const PLAIN = {
  flags: "",
  check: async (source, target) => assert.equal(await digest(target), source.digest),
};

const FILTERED = {
  flags: `${flags("filter", `lineitem=${CONDITION}`)} ${flags("set", ...Object.entries(COMPUTED).map(([name, sql]) => `lineitem.${name}=${sql}`))}`,
  async check(source, target) {
    const totals = "SELECT count(*), sum(id), sum(extendedprice) FROM lineitem";
    const right = Object.entries(COMPUTED).map(([name, sql]) => `${name} = ${sql}`);
    assert.equal(
      await one(target, `${totals} WHERE ${right.join(" AND ")}`),
      await one(source, `${totals} WHERE ${CONDITION}`),
    );
  },
};

const MASKED = {
  flags: flags("mask", "lineitem.comment=email", "lineitem.shipinstruct=name"),
  async check(source, target) {
    const totals = "SELECT count(*), sum(id), count(comment), count(DISTINCT shipinstruct) FROM lineitem";
    const masked = "shipinstruct <> upper(shipinstruct) AND coalesce(comment LIKE '%@example.com', true)";
    assert.equal(await one(target, `${totals} WHERE ${masked}`), await one(source, totals));
  },
};

export function rules(rows) {
  const contender = (name, from, { flags: own, check }, size = rows) => ({
    name,
    compareMemory: true,
    async prepare(lab) {
      const [source, target] = [await lab.source(from, size), await lab.empty("postgres")];
      return {
        command: `TABLEFERRY_MASK_KEY=the-benchmark-has-no-secret ${tableferry(source, target, own)}`,
        check: () => check(source, target).then(() => target.close()),
      };
    },
  });
  const kinds = { "a filter and two computed columns": FILTERED, "two masked columns": MASKED };
  const both = { flags: `${FILTERED.flags} ${MASKED.flags}`, check: FILTERED.check };
  return [
    ...["mariadb", "postgres"].flatMap((from) =>
      Object.entries(kinds).map(([title, kind]) => ({
        title: `Rules: ${title}, ${NAMES[from]} to PostgreSQL`,
        ours: contender("tableferry", from, kind),
        others: [contender("the plain copy", from, PLAIN)],
      })),
    ),
    {
      title: "Rules at ten times the rows: all of them, PostgreSQL to PostgreSQL",
      mostRuns: 1,
      ours: contender("tableferry, ten times it", "postgres", both, rows * 10),
      others: [contender("tableferry", "postgres", both)],
    },
  ];
}
