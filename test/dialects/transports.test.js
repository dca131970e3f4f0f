// Verified TLS, client certificates, Unix sockets and IPv6, on servers of this file's own.
import { execFileSync } from "node:child_process";
import { chownSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fromKnex } from "@tableferry/knex";
import { createDatabase, startServer } from "@tableferry/testkit";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { certificateAuthority } from "../support/certificates.js";
import { LONG } from "../support/databases.js";
import { catchUp } from "../support/following.js";
import { copy, failure, readRows } from "../support/jobs.js";
import { knexConfig } from "../support/knex.js";

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === "::1");
const ADDRESSES = hasIpv6 ? "127.0.0.1,::1" : "127.0.0.1";

const authority = certificateAuthority();
const stranger = certificateAuthority("stranger");
/** Its certificate names `localhost` and `::1`, and leaves out 127.0.0.1. */
const own = authority.issue("server", "DNS:localhost", "IP:::1");
const client = authority.issue("certified");

afterAll(() => {
  authority.remove();
  stranger.remove();
});

const postgres = {
  settings() {
    const rules = join(authority.folder, "pg_hba.conf");
    const lines = [
      "hostssl all certified all cert",
      "host all postgres all scram-sha-256",
      "local all all scram-sha-256",
    ];
    writeFileSync(rules, `${lines.join("\n")}\n`);
    // PostgreSQL must own its key, and under root it runs as `nobody`.
    if (process.getuid() === 0) chownSync(own.key, Number(execFileSync("id", ["-u", "nobody"])), 0);
    return {
      listen_addresses: ADDRESSES,
      hba_file: rules,
      ssl: "on",
      ssl_ca_file: authority.cert,
      ssl_cert_file: own.cert,
      ssl_key_file: own.key,
    };
  },
  addLogin: "CREATE ROLE certified LOGIN SUPERUSER",
  socketQuery: "SHOW unix_socket_directories",
  transportQuery: "SELECT coalesce(inet_client_addr()::text, 'socket') AS transport",
  socket: (host) => ({ host }),
  verifyName: (ca) => ({ sslmode: "verify-full", sslrootcert: ca }),
  verifyAuthority: (ca) => ({ sslmode: "verify-ca", sslrootcert: ca }),
  identify: ({ cert, key }) => ({ sslcert: cert, sslkey: key }),
};

const mysql = {
  settings: () => ({
    bind_address: ADDRESSES,
    ssl_ca: authority.cert,
    ssl_cert: own.cert,
    ssl_key: own.key,
    // Lets MariaDB load its test plugins.
    loose_plugin_maturity: "unknown",
  }),
  addLogin: "CREATE USER certified REQUIRE SUBJECT '/CN=certified'; GRANT ALL ON *.* TO certified",
  socketQuery: "SELECT @@socket",
  transportQuery: "SELECT IF(USER() LIKE '%@localhost', 'socket', 'tcp') AS transport",
  socket: (socket) => ({ socket }),
  verifyName: (ca) => ({ sslMode: "VERIFY_IDENTITY", "ssl-ca": ca }),
  verifyAuthority: (ca) => ({ sslMode: "VERIFY_CA", "ssl-ca": ca }),
  identify: ({ cert, key }) => ({ "ssl-cert": cert, "ssl-key": key }),
};

// MySQL takes long to start, and shares this code with MariaDB.
const KINDS = { postgres, mariadb: mysql, ...(LONG && { mysql }) };

describe.each(Object.entries(KINDS))("%s", (engine, kind) => {
  let server;

  beforeAll(async () => {
    server = await startServer(engine, { own: true, settings: kind.settings() });
    if (!server) return;
    const db = await createDatabase(server.url);
    await db.query(kind.addLogin).finally(() => db.close());
  });
  afterAll(() => server?.stop());

  beforeEach(({ skip }) => skip(!server));

  async function database(sql) {
    const db = await createDatabase(server.url);
    onTestFinished(() => db.close());
    if (sql) await db.query(sql);
    return db;
  }
  const withRow = () => database("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");

  /** The database's URL with these parts and parameters. */
  function reach(db, parts, parameters) {
    const url = Object.assign(new URL(db.url), parts);
    url.search = new URLSearchParams(parameters);
    return { url: url.href };
  }

  /** Copies and follows this way at both ends, since the log is read on a connection of its own. */
  async function expectToFollow(parts, parameters) {
    const source = await withRow();
    const target = await database();
    const ends = [source, target].map((db) => reach(db, parts, parameters));
    await catchUp(...ends);
    await source.query("INSERT INTO t VALUES (2)");
    await catchUp(...ends);
    expect(await target.query("SELECT id FROM t ORDER BY id")).toEqual([["1"], ["2"]]);
  }

  async function expectToRead(parts, parameters) {
    expect(await readRows(reach(await withRow(), parts, parameters), {})).toEqual([{ id: 1 }]);
  }

  const refusal = async (parts, parameters) => failure(readRows(reach(await withRow(), parts, parameters), {}));
  const byName = { hostname: "localhost" };
  const certified = { ...byName, username: "certified", password: "" };

  test("a certificate is verified by its authority and its name", () =>
    expectToRead(byName, kind.verifyName(authority.cert)));

  test("another authority's certificate is refused", async () => {
    for (const parameters of [kind.verifyName(stranger.cert), kind.verifyAuthority(stranger.cert)]) {
      const error = await refusal(byName, parameters);
      expect([error.code, error.message]).toEqual(["CONNECTION_FAILED", expect.stringContaining("certificate")]);
    }
  });

  test("a certificate for another host passes only if the name isn't checked", async () => {
    const unnamed = { hostname: "127.0.0.1" };
    const error = await refusal(unnamed, kind.verifyName(authority.cert));
    expect([error.code, error.message]).toEqual(["CONNECTION_FAILED", expect.stringContaining("does not match")]);
    await expectToRead(unnamed, kind.verifyAuthority(authority.cert));
  });

  test("a client certificate logs in, and nothing else does", async () => {
    const verified = kind.verifyName(authority.cert);
    await expectToFollow(certified, { ...verified, ...kind.identify(client) });
    expect((await refusal(certified, verified)).code).toBe("AUTHENTICATION_FAILED");
    const other = kind.identify(authority.issue("other"));
    expect((await refusal(certified, { ...verified, ...other })).code).toBe("AUTHENTICATION_FAILED");
  });

  test("knex's TLS options, which are PEM text, verify the server and log in", async () => {
    const viaKnex = (db, ca) => {
      const ssl = { ca: [readFileSync(ca)], cert: readFileSync(client.cert, "utf8"), key: readFileSync(client.key) };
      return fromKnex(knexConfig({ ...db, engine }, { host: "localhost", user: "certified", password: "", ssl }));
    };
    const from = await withRow();
    const to = await database();
    const source = await viaKnex(from, authority.cert);
    const target = await viaKnex(to, authority.cert);
    // Full definitions run pg_dump, which needs them as files.
    const result = await copy(source, target, { ...target, source, definitions: "full" });
    expect(JSON.stringify(result)).not.toMatch(/pg_dump|BEGIN/);
    expect(await to.query("SELECT id FROM t")).toEqual([["1"]]);

    const distrusting = await viaKnex(from, stranger.cert);
    const error = await failure(readRows(distrusting, distrusting));
    expect([error.code, error.message]).toEqual(["CONNECTION_FAILED", expect.stringContaining("certificate")]);
  });

  if (engine === "postgres") {
    test("a client's key may have a passphrase", async () => {
      const key = authority.encrypt(client.key, "sesame");
      const parameters = { ...kind.verifyName(authority.cert), ...kind.identify({ ...client, key }) };
      await expectToRead(certified, { ...parameters, sslpassword: "sesame" });
    });
  }

  if (engine === "mariadb") {
    // The plugin asks for the password as IAM's does. It is in Debian's mariadb-test.
    test("a token is sent as clear text only to a verified server, unless the settings say otherwise", async ({
      skip,
    }) => {
      const db = await withRow();
      await db.query("INSTALL SONAME 'auth_test_plugin'").catch((error) => {
        skip(error.message.includes("Can't open shared library") && !process.env.CI);
        throw error;
      });
      await db.query("CREATE USER iam IDENTIFIED WITH cleartext_plugin_server AS 'token'; GRANT ALL ON *.* TO iam");
      const iam = { ...byName, username: "iam", password: "token" };
      const verified = kind.verifyName(authority.cert);

      await expectToFollow(iam, verified);
      expect((await refusal({ ...iam, password: "expired" }, verified)).message).toContain("Access denied");
      const unverified = [{}, { sslMode: "REQUIRED" }, { sslMode: "DISABLED" }];
      for (const parameters of [...unverified, { ...verified, enableCleartextPlugin: "false" }]) {
        expect(await refusal(iam, parameters)).toMatchObject({
          code: "AUTHENTICATION_FAILED",
          hint: expect.stringContaining("sslMode=VERIFY_IDENTITY"),
        });
      }

      const settings = { user: "iam", password: "token", enableCleartextPlugin: true };
      const trusting = await fromKnex(knexConfig({ ...db, engine }, settings));
      expect(await readRows(trusting, trusting)).toEqual([{ id: 1 }]);
    });
  }

  test("a Unix socket", async () => {
    const [[path]] = await (await database()).query(kind.socketQuery);
    await expectToFollow({}, kind.socket(path));
    const db = reach(await database(), {}, kind.socket(path));
    expect(await readRows(db, { query: kind.transportQuery })).toEqual([{ transport: "socket" }]);
  });

  test.runIf(hasIpv6)("IPv6", () => expectToRead({ hostname: "[::1]" }, {}));

  test.runIf(hasIpv6)("IPv6, with a certificate for the address", () =>
    expectToFollow({ hostname: "[::1]" }, kind.verifyName(authority.cert)),
  );
});
