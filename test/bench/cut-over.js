// The pause of a cut-over, by the steps of docs/migration.md.
import { strict as assert } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "./lab.js";
import { COMMAND, measure, shellQuote, tableferry } from "./measure.js";

const FOLLOW = "--name shop --follow";

/** Changes about 1,000 rows a second. The function that it gives stops that, and resolves after the last write. */
function startWriting(source, rows) {
  let isWriting = true;
  const writing = (async () => {
    for (let round = 0; isWriting; round++) {
      await sleep(50);
      const low = (round * 7919) % (rows - 50);
      await source.query(`UPDATE lineitem SET quantity = quantity + 1 WHERE id > ${low} AND id <= ${low + 50}`);
    }
  })();
  return () => {
    isWriting = false;
    return writing;
  };
}

/** The seconds from the last write until the command that finishes has exited. */
async function cutOver(source, target, rows) {
  const stopWriting = startWriting(source, rows);
  const service = spawn("bash", ["-c", `exec ${tableferry(source, target, FOLLOW, "migrate")}`], { stdio: "inherit" });
  const exited = once(service, "exit");
  const check = `${COMMAND} status ${shellQuote(target.url)} shop --check --max-lag 2s`;
  try {
    while (!(await measure(check).catch(() => false))) {
      assert.equal(service.exitCode, null, "the job stopped");
      await sleep(1000);
    }
    await measure(tableferry(source, target, "--name shop --live", "verify"));
  } finally {
    await stopWriting();
    service.kill();
  }
  const lastWrite = performance.now();
  await exited;
  const finish = tableferry(source, target, `${FOLLOW} --until-caught-up --no-verify`, "migrate");
  // Between engines, it exits with 4 for the source's case-insensitive collation.
  await measure(source.engine === target.engine ? finish : `${finish} || [ $? = 4 ]`);
  return (performance.now() - lastWrite) / 1000;
}

async function pause(lab, from, to, rows) {
  const source = await lab.filled(from, rows, { logs: true });
  const target = await lab.empty(to, { logs: true });
  const seconds = await cutOver(source, target, rows);
  const rest = [
    tableferry(source, target, "--name shop", "forget"),
    tableferry(target, source, "--name back --follow --changes-only --until-caught-up"),
  ];
  const { seconds: more } = await measure(rest.join(" && "));
  assert.equal(await digest(target), await digest(source), "the target isn't the same as the source");
  await measure(tableferry(target, source, "--name back", "forget"));
  await Promise.all([source.close(), target.close()]);
  return `${from} to ${to}: ${seconds.toFixed(2)} s, and ${more.toFixed(2)} s to forget the job and prepare the way back`;
}

export const cutOvers = (rows) =>
  [
    ["postgres", "postgres"],
    ["mariadb", "postgres"],
  ].map(([from, to]) => ({
    title: `Cut-over: the pause after a live verify, from ${from}`,
    report: async (lab) => [await pause(lab, from, to, rows)],
  }));
