// Copies between servers that are both far away. The proxy delays traffic, and doesn't limit how much is under way.
import { strict as assert } from "node:assert";
import { pipe } from "./baselines.js";
import { createStatement, digest } from "./lab.js";
import { tableferry } from "./measure.js";

const DELAY_MILLISECONDS = 20;

export function delayed(rows) {
  const contender = (name, engine, command) => ({
    name,
    async prepare(lab) {
      const source = await lab.behindDelay(await lab.source(engine, rows), DELAY_MILLISECONDS);
      const target = await lab.behindDelay(await lab.empty("postgres"), DELAY_MILLISECONDS);
      return {
        command: command(source, target),
        async check() {
          await Promise.all([source.proxy.close(), target.proxy.close()]);
          assert.equal(await digest(target), source.digest, `${name} didn't copy the table exactly`);
          await target.close();
        },
      };
    },
  });
  const piped = (source, target) => pipe(source, target, { name: "lineitem", half: rows / 2, create: createStatement });
  return Object.entries({ mariadb: "MariaDB", postgres: "PostgreSQL" }).map(([engine, name]) => ({
    title: `Delay of ${DELAY_MILLISECONDS} ms each way, ${name} to PostgreSQL`,
    ours: contender("tableferry", engine, (source, target) => tableferry(source, target)),
    others: [contender("native clients, piped", engine, piped)],
  }));
}
