// Starts Debian's Firebird 3 on loopback, with its settings and logins in a folder of its own.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";

const SERVER = "/usr/sbin/firebird";
export const hasFirebird = existsSync(SERVER);

export async function startFirebird() {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-firebird-"));
  const installed = readdirSync("/usr/lib")
    .map((name) => `/usr/lib/${name}/firebird/3.0`)
    .find(existsSync);
  for (const name of ["plugins", "intl", "firebird.msg"]) symlinkSync(join(installed, name), join(folder, name));
  // Below the ports of outgoing connections, and those of the other servers.
  const port = randomInt(5000, 10_000);
  const security = join(folder, "security.fdb");
  const settings = { RemoteBindAddress: "127.0.0.1", RemoteServicePort: port, SecurityDatabase: security };
  writeFileSync(
    join(folder, "firebird.conf"),
    Object.entries(settings)
      .map((pair) => pair.join(" = "))
      .join("\n"),
  );

  const env = { ...process.env, FIREBIRD: folder, FIREBIRD_LOCK: folder, FIREBIRD_TMP: folder };
  const password = randomBytes(12).toString("hex");
  createLogin(security, password, env);
  const child = spawn(SERVER, [], { env, stdio: "ignore" });
  const ended = once(child, "exit");
  await vi.waitFor(() => answers(port), { timeout: 30_000, interval: 50 });

  return {
    /** The URL of a database that doesn't exist yet. */
    newUrl: () =>
      `firebird://sysdba:${password}@127.0.0.1:${port}/${join(folder, `${randomBytes(6).toString("hex")}.fdb`)}`,
    async stop() {
      child.kill("SIGKILL");
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}

/** node-firebird misreads a salt that starts with 0, as one in sixteen does. Setting the password draws another. */
function createLogin(security, password, env) {
  const isql = (sql) => execFileSync("isql-fb", ["-q", "-bail", "-user", "sysdba"], { env, input: `${sql}\n` });
  const salt = () => /\b[0-9A-F]{64}\b/.exec(isql(`CONNECT '${security}'; SELECT plg$salt FROM plg$srp;`))[0];
  isql(`CREATE DATABASE '${security}'; CREATE USER sysdba PASSWORD '${password}'; COMMIT;`);
  while (salt().startsWith("0")) isql(`CONNECT '${security}'; ALTER USER sysdba PASSWORD '${password}'; COMMIT;`);
}

async function answers(port) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.destroy();
}
