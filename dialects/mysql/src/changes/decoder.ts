import { crc32 } from "node:zlib";
import {
  type FollowedTable,
  messageOf,
  OPERATIONS,
  type Operation,
  spellOption,
  TableferryError,
} from "@tableferry/sdk";
import { Bytes } from "./binlog/bytes.js";
import { type Query, readQuery } from "./binlog/query-event.js";
import { firstRow, RowDecoder } from "./binlog/rows.js";
import { readTableMap, readTableName } from "./binlog/table-map.js";
import { type Parent, Parents } from "./cascades/parents.js";
import { warnOfOutsiders } from "./cascades/watches.js";
import { followStatement } from "./ddl-parser/statement.js";
import { type Coordinates, fileNumber, positionLost, toPosition } from "./position.js";
import { RecopyNeeded } from "./recopy-needed.js";
import type { Server } from "./server.js";
import { type TrackedTable, TrackedTables } from "./tracked-table.js";
import { Transactions } from "./transaction.js";

const EVENT = {
  query: 2,
  rotate: 4,
  format: 15,
  commit: 16,
  loadData: 18,
  tableMap: 19,
  incident: 26,
  heartbeat: 27,
  gtid: 33,
  anonymousGtid: 34,
  xaPrepare: 38,
  partialUpdate: 39,
  compressedTransaction: 40,
  newHeartbeat: 41,
  taggedGtid: 42,
  mariadbGtid: 162,
  compressedQuery: 165,
} as const;

const { INSERT, UPDATE_BEFORE, DELETE } = OPERATIONS;
/** The operation of each rows event. From type 30 on, the header has a part of variable length. */
const ROWS: Record<number, Operation> = {
  23: INSERT,
  24: UPDATE_BEFORE,
  25: DELETE,
  30: INSERT,
  31: UPDATE_BEFORE,
  32: DELETE,
};
const isCompressedRows = (type: number) => type >= 166 && type <= 171;
/** Events that need no handling: annotations, lists of transaction ids, and the inputs of a statement that follows. */
const HARMLESS = new Set([3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 163, 164]);
const HEADER = 19;
const ARTIFICIAL = 0x20;
const IGNORABLE = 0x80;
/** Flags of a rows event: its session had `foreign_key_checks` off, and the server logs what its cascades did. */
const UNCHECKED = 0x02;
const CASCADES_LOGGED = 0x10;
const BEGIN = Buffer.from("\0BEGIN");

const endsInChecksum = (event: Buffer) => crc32(event.subarray(0, -4)) === event.readUInt32LE(event.length - 4);

/** The kind of transaction that the flags of a MariaDB GTID event announce. */
function stateOf(flags: number): "single" | "xa" | "open" {
  if (flags & 1) return "single";
  return flags & 64 ? "xa" : "open";
}

/** Turns the binlog's events into the changes of the followed tables. */
export class Decoder {
  readonly transactions: Transactions;
  /** The last event was a heartbeat, so the server has no more to send. */
  idle = false;
  readonly #tables: TrackedTables;
  /** The tables by the ids that this transaction's Table_map events gave them. */
  readonly #mapped = new Map<number, TrackedTable | undefined>();
  readonly #mappedParents = new Map<number, Parent>();
  #parents: Parents | undefined;
  #checksumBytes = 0;

  /** `coordinates` is updated to the end of each event that is read. */
  constructor(
    tables: readonly FollowedTable[],
    readonly coordinates: Coordinates,
    private readonly server: Server,
  ) {
    this.#tables = new TrackedTables(tables, server.client.facts.tableNamesIgnoreCase);
    this.#tables.file = coordinates.file;
    this.#tables.offset = coordinates.offset;
    this.transactions = new Transactions(this.#tables, coordinates.server);
  }

  /** Makes the decoder tell of cascades too. */
  async watchParents(): Promise<void> {
    this.#parents = new Parents(this.#tables, this.transactions, this.server);
    const watches = await this.#parents.refresh();
    this.#tables.needsForeignKeys = !this.server.client.facts.logsCascades;
    if (this.#tables.needsForeignKeys) await warnOfOutsiders(watches, this.#tables, this.server.client);
  }

  /** Decodes one event. Returns a promise only for a statement, which may need a query to the server. */
  read(event: Buffer): Promise<void> | undefined {
    try {
      return this.#read(event);
    } catch (cause) {
      if (cause instanceof TableferryError) throw cause;
      const message = `the binlog's event before ${toPosition(this.coordinates)} can't be read: ${messageOf(cause)}`;
      const hint = `Check the file with mysqlbinlog. Run the job with ${spellOption("restart", true)} to copy the tables again.`;
      throw new TableferryError("LOG_UNAVAILABLE", message, { hint, cause });
    }
  }

  #read(event: Buffer): Promise<void> | undefined {
    const type = event[4] as number;
    const { transactions, coordinates } = this;
    this.idle = type === EVENT.heartbeat || type === EVENT.newHeartbeat;
    if (this.idle) return;
    if (type === EVENT.rotate) return void this.#rotate(event);
    // Each file says for itself whether its events have checksums.
    if (type === EVENT.format) this.#checksumBytes = event[event.length - 5] === 1 ? 4 : 0;
    const begins =
      type === EVENT.mariadbGtid || type === EVENT.anonymousGtid || type === EVENT.gtid || type === EVENT.taggedGtid;
    if (begins) this.#abandon();
    this.#advance(event);

    const operation = ROWS[type];
    if (begins) this.#begin(event, type);
    else if (type === EVENT.format || HARMLESS.has(type)) return;
    else if (type === EVENT.incident) this.#loseAll(event, "the server noted that changes are missing from its log");
    else if (operation !== undefined) this.#rows(event, type, operation);
    else if (type === EVENT.tableMap) this.#tableMap(event);
    else if (type === EVENT.commit || type === EVENT.xaPrepare) transactions.commit(coordinates);
    else if (type === EVENT.query || type === EVENT.loadData || type === EVENT.compressedQuery)
      return this.#query(event, type);
    else if (type === EVENT.partialUpdate)
      this.#lose(event, "a session logged only a part of a JSON value (binlog_row_value_options)");
    else if (isCompressedRows(type)) this.#lose(event, "a change to it was logged compressed (log_bin_compress)");
    else if (type === EVENT.compressedTransaction)
      this.#loseAll(event, "a transaction was logged compressed (binlog_transaction_compression)");
    else if (!(event.readUInt16LE(17) & IGNORABLE))
      this.#loseAll(event, `the log has an event of the unknown type ${type}`);
    return;
  }

  #advance(event: Buffer): void {
    const end = event.readUInt32LE(13);
    if (event.readUInt16LE(17) & ARTIFICIAL) return;
    // A header has only the low 32 bits of the offset. It has 0 if the event is repeated from the file's start, or lies
    // inside a transaction on newer MariaDB.
    if (end !== 0) this.coordinates.offset += Math.max(0, (end - this.coordinates.offset) | 0);
    else if (this.transactions.state !== "none") this.coordinates.offset += event.length;
  }

  #rotate(event: Buffer): void {
    this.#abandon();
    // The first Rotate event comes before any file has said whether there are checksums.
    const name = event.toString("utf8", HEADER + 8, event.length - (endsInChecksum(event) ? 4 : 0));
    this.coordinates.file = fileNumber(name);
    this.coordinates.offset = event.readUIntLE(HEADER, 6);
  }

  /** Ends a transaction that a crash cut short. */
  #abandon(): void {
    if (this.transactions.state === "none") return;
    this.transactions.undo();
    this.transactions.commit(this.coordinates);
  }

  #begin(event: Buffer, type: number): void {
    const flags = type === EVENT.mariadbGtid ? (event[HEADER + 12] as number) : 1;
    const timed =
      (type === EVENT.gtid || type === EVENT.anonymousGtid) && event.length >= HEADER + 49 + this.#checksumBytes;
    // MySQL's GTID event has the commit time in microseconds, in 55 bits.
    const time = timed
      ? Math.floor((event.readUIntLE(HEADER + 42, 6) + ((event[HEADER + 48] as number) & 127) * 2 ** 48) / 1000)
      : event.readUInt32LE(0) * 1000;
    this.transactions.begin(stateOf(flags), this.coordinates.file, this.coordinates.offset - event.length, time);
    this.#mapped.clear();
    this.#mappedParents.clear();
  }

  #expectTransaction(): void {
    if (this.transactions.state !== "none") return;
    throw positionLost(`the binlog has no transaction's start before ${toPosition(this.coordinates)}, so it was reset`);
  }

  /** Verifies the event's checksum, and returns the event without it. */
  #verified(event: Buffer): Buffer {
    if (this.#checksumBytes === 0) return event;
    const content = event.subarray(0, -4);
    if (crc32(content) !== event.readUInt32LE(content.length)) throw new RangeError("its checksum is wrong");
    return content;
  }

  #tableMap(event: Buffer): void {
    this.#expectTransaction();
    const bytes = new Bytes(event, HEADER + 8);
    const [database, name] = readTableName(bytes);
    const followed = this.#tables.get({ database, name });
    this.#mapped.set(event.readUIntLE(HEADER, 6), followed);
    const start = bytes.at;
    const end = event.length - this.#checksumBytes;
    const parent = this.#parents?.get({ database, name });
    if (parent) {
      this.#mappedParents.set(event.readUIntLE(HEADER, 6), parent);
      parent.describe(this.#verified(event).subarray(start));
    }
    if (!followed || followed.layout?.description.compare(event, start, end) === 0) return;
    const description = Buffer.from(this.#verified(event).subarray(start));
    try {
      const map = readTableMap(new Bytes(description), this.server.client.facts.mariadb);
      followed.layout = {
        description,
        decoder: new RowDecoder(followed.table, followed.schema, map, this.server.charsets),
      };
    } catch (error) {
      if (!(error instanceof RecopyNeeded)) throw error;
      this.transactions.recopy([followed], error.message);
    }
  }

  #rows(event: Buffer, type: number, operation: Operation): void {
    this.#expectTransaction();
    const followed = this.#mapped.get(event.readUIntLE(HEADER, 6));
    const flags = event.readUInt16LE(HEADER + 6);
    const isLogged = !this.server.client.facts.mariadb && flags & CASCADES_LOGGED;
    const parent = operation === INSERT || isLogged ? undefined : this.#mappedParents.get(event.readUIntLE(HEADER, 6));
    if (!followed?.layout && !parent) return;
    const { transactions } = this;
    const isUpdate = operation === UPDATE_BEFORE;
    const start = HEADER + 8 + (type >= 30 ? event.readUInt16LE(HEADER + 8) : 0);
    const end = this.#verified(event).length;
    const cascade = parent && ((at: number) => parent.cascade(event, at, isUpdate, !(flags & UNCHECKED)));
    try {
      if (followed?.layout && transactions.state === "xa")
        transactions.recopy([followed], "an XA transaction changed it");
      if (followed?.layout) {
        transactions.write(followed);
        followed.layout.decoder.decode(event, start, end, operation, transactions.buffer, cascade);
      } else if (parent && cascade) {
        for (let at = firstRow(event, start, parent.width, isUpdate); at < end; ) at = cascade(at);
      }
    } catch (error) {
      if (!(error instanceof RecopyNeeded)) throw error;
      this.#lose(event, error.message);
    }
  }

  /** Marks the table that the event refers to as needing a new copy, and those that it may have cascaded to. */
  #lose(event: Buffer, reason: string): void {
    const followed = this.#mapped.get(event.readUIntLE(HEADER, 6));
    if (followed) this.transactions.recopy([followed], reason);
    this.#mappedParents.get(event.readUIntLE(HEADER, 6))?.lose(reason);
  }

  #loseAll(event: Buffer, reason: string): void {
    const { transactions, coordinates } = this;
    if (transactions.state === "none") {
      transactions.begin("single", coordinates.file, coordinates.offset - event.length, event.readUInt32LE(0) * 1000);
    }
    transactions.recopy(this.#tables.all(), reason);
    if (transactions.state === "single") transactions.commit(coordinates);
  }

  #query(event: Buffer, type: number): Promise<void> | undefined {
    this.#expectTransaction();
    const { transactions, server } = this;
    const end = event.length - this.#checksumBytes;
    if (BEGIN.compare(event, end - BEGIN.length, end) === 0 && transactions.state === "single") {
      transactions.state = "open";
      return;
    }
    const extra = type === EVENT.loadData ? 13 : 0;
    const query = readQuery(
      this.#verified(event),
      server.charsets,
      server.client.facts.mariadb,
      extra,
      type === EVENT.compressedQuery,
    );
    if (/^ROLLBACK\b/.test(query.sql)) transactions.undo();
    if (/^XA START\b/.test(query.sql)) transactions.state = "xa";
    else if (/^(COMMIT|ROLLBACK)$/.test(query.sql)) transactions.commit(this.coordinates);
    else if (!/^(SAVEPOINT|ROLLBACK TO) /.test(query.sql)) return this.#statement(query);
    return;
  }

  async #statement(query: Query): Promise<void> {
    this.#parents?.noteStatement(query);
    await followStatement(query, this.#tables, this.transactions, this.server);
    if (/\b(alter|rename|drop|references)\b/i.test(query.sql)) await this.#parents?.refresh();
    if (this.transactions.state === "single") this.transactions.commit(this.coordinates);
  }
}
