import { PassThrough } from "node:stream";
import {
  type BatchSchema,
  type Column,
  floatText,
  isBinary,
  TableferryError,
  type TableLoad,
  TabTextEncoder,
} from "@tableferry/sdk";
import type { ResultSetHeader } from "mysql2";
import type { MysqlClient } from "./client.js";
import { serverError } from "./errors.js";
import { quote } from "./syntax.js";
import { HEADER_ROOM } from "./target/byte-command.js";
import { insertRows, statementBytes } from "./target/insert-rows.js";

/** Each piece of the stream becomes one packet, and this size is under any server's limit. */
const PIECE_BYTES = 1 << 18;
const UNSAFE_FOR_STATEMENT_LOG = "1592";

const holdsBytes = ({ type }: Column) => isBinary(type);

export function load(client: MysqlClient, schema: BatchSchema): TableLoad {
  const inner = client.facts.localInfile ? loadData(client, schema) : loadByInserts(client, schema);
  return {
    write(batch) {
      for (const [at, { type, nativeType }] of schema.columns.entries()) {
        // As text, a year of 0 means 2000.
        if (nativeType.startsWith("year")) batch.mapText(at, (text) => text.padStart(4, "0"));
        // The server parses a FLOAT as a double first, and would call the largest float's short form too large.
        if (type.kind === "float" && type.bits === 32)
          batch.mapText(at, (text) => floatText(Math.fround(Number(text))));
      }
      return inner.write(batch);
    },
    end: () => inner.end(),
  };
}

function loadData(client: MysqlClient, { table, columns }: BatchSchema): TableLoad {
  const decode = (column: Column, variable: string) => {
    if (holdsBytes(column)) return `UNHEX(${variable})`;
    // With a SET clause, MariaDB renumbers an id of 0 unless that clause sets it.
    if (column.identity && columns.some((other) => holdsBytes(other) || other.type.kind === "bits")) return variable;
    return column.type.kind === "bits" ? `CAST(CONV(${variable}, 2, 10) AS UNSIGNED)` : undefined;
  };
  const decoded = columns.map((column, at) => decode(column, `@v${at}`));
  const fields = columns.map((column, at) => (decoded[at] ? `@v${at}` : quote.name(column.name)));
  const assignments = columns.flatMap((column, at) =>
    decoded[at] ? `${quote.name(column.name)} = ${decoded[at]}` : [],
  );
  // `CHARACTER SET binary` would be no quicker, and nor would turning unique checks off.
  const sql = `LOAD DATA LOCAL INFILE 'tableferry' INTO TABLE ${quote.table(table)} CHARACTER SET utf8mb4
    (${fields.join(", ")})${assignments.length > 0 ? ` SET ${assignments.join(", ")}` : ""}`;

  // Whatever file the server asks for, it gets this stream.
  // With no room of its own, it reports a piece as written only when the driver has taken it.
  const file = new PassThrough({ readableHighWaterMark: 1 });
  const loaded = client.send({ sql, infileStreamFactory: () => file });
  let failure: unknown;
  let interrupt = (_: unknown) => {};
  loaded.catch((error) => {
    failure = error;
    interrupt(error);
  });
  const encoder = new TabTextEncoder(columns.map(holdsBytes));
  let rows = 0;
  let sent: Promise<unknown> = Promise.resolve();

  return {
    async write(batch) {
      for (const text of encoder.pieces(batch)) {
        // Wait for the previous text, which was being sent while this one was read and encoded.
        await new Promise((resolve, reject) => {
          interrupt = reject;
          if (failure) reject(failure);
          else sent.then(resolve);
        });
        for (let at = 0; at < text.length; at += PIECE_BYTES) {
          sent = new Promise((resolve) => file.write(text.subarray(at, at + PIECE_BYTES), resolve));
        }
      }
      rows += batch.rowCount;
    },
    async end() {
      file.end();
      await expectUnchanged(client, (await loaded)[0], rows);
    },
  };
}

/** Loads with `INSERT`s, for a server that forbids `LOAD DATA LOCAL`. */
function loadByInserts(client: MysqlClient, schema: BatchSchema): TableLoad {
  const { maxPacket } = client.facts;
  return insertRows(schema, statementBytes(client.roundTripMilliseconds, maxPacket), async (bytes, rows) => {
    if (bytes.length - HEADER_ROOM >= maxPacket - 16) {
      throw serverError(1153, "a row is larger than the server's max_allowed_packet", client.location.label);
    }
    await expectUnchanged(client, (await client.sendBytes(bytes))[0], rows);
  });
}

/** Throws if the server truncated values or skipped rows, which it reports only as warnings. */
async function expectUnchanged(client: MysqlClient, result: unknown, rows: number): Promise<void> {
  const { affectedRows, warningStatus } = result as ResultSetHeader;
  const warnings = warningStatus > 0 ? await client.query<{ Code: string; Message: string }>("SHOW WARNINGS") : [];
  const warning = warnings.find((each) => each.Code !== UNSAFE_FOR_STATEMENT_LOG);
  if (warning) throw serverError(Number(warning.Code), warning.Message, client.location.label);
  if (warningStatus > 0 && warnings.length === 0) {
    throw new TableferryError("BAD_VALUE", "the server changed values, and doesn't say which", {
      hint: "Raise its max_error_count.",
    });
  }
  if (Number(affectedRows) !== rows) {
    throw new TableferryError("UNSAFE_TARGET", `the server kept ${affectedRows} of ${rows} rows`);
  }
}
