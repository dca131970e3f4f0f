import { isIP } from "node:net";
import { Connection, ProtocolError, ResponseError } from "@platformatic/kafka";
import { abortedError, type ConnectOptions, type Endpoint, TableferryError } from "@tableferry/sdk";
import { type Address, addressText, type KafkaUrl } from "../url.js";
import { kafkaError, refusalError } from "./errors.js";
import { highestVersions } from "./plain-requests.js";

/** Metadata's twelfth version came with Kafka 3.1, and is the latest of the requests that are used. */
const METADATA = { key: 3, version: 12 };
const ADVERTISED_HINT =
  "The cluster names this address for a broker. Make it reachable, or correct advertised.listeners.";

/** Connections to a cluster's brokers, opened as they are needed. It retries nothing, since core does. */
export class Cluster {
  /** The brokers by id, as the last metadata had them. */
  brokers = new Map<number, Address>();
  id = "";
  controller = -1;
  versions = new Map<number, number>();
  #bootstrap: Address;
  readonly #opened = new Set<Connection>();
  readonly #connections = new Map<string, Promise<Connection>>();
  #isClosed = false;

  static async open(url: KafkaUrl, endpoint: Endpoint, options: ConnectOptions): Promise<Cluster> {
    const cluster = new Cluster(url, endpoint, options);
    options.signal.addEventListener("abort", cluster.close);
    await cluster.#greet().catch((error) => cluster.close().then(() => Promise.reject(error)));
    return cluster;
  }

  private constructor(
    readonly url: KafkaUrl,
    private readonly endpoint: Endpoint,
    readonly options: ConnectOptions,
  ) {
    this.#bootstrap = url.brokers[0] as Address;
  }

  /** Another set of connections to the same cluster. */
  async another(): Promise<Cluster> {
    const password = await this.options.newPassword?.(this.options.signal);
    const sasl = this.url.sasl && { ...this.url.sasl, password: password ?? this.url.sasl.password };
    return Cluster.open({ ...this.url, sasl }, this.endpoint, this.options);
  }

  /**
   * Sends a request to a broker, by default the first that answered. The error codes of single topics and partitions
   * are left in the response. `about` completes "can't".
   */
  async send<Response>(about: string, request: (connection: Connection) => Promise<Response>, to = this.#bootstrap) {
    try {
      return await request(await this.#connection(to));
    } catch (error) {
      this.#throwIfClosed();
      if (error instanceof ResponseError) return error.response as Response;
      throw kafkaError(error, this.url.label, about);
    }
  }

  /** Throws the error that a response's code stands for, if any. */
  check(errorCode: number, about: string, detail?: string | null): void {
    if (errorCode !== 0) throw refusalError(new ProtocolError(errorCode, detail), this.url.label, about);
  }

  readonly close = async (): Promise<void> => {
    this.#isClosed = true;
    this.options.signal.removeEventListener("abort", this.close);
    for (const connection of this.#opened) {
      connection.close(() => {});
      connection.socket?.destroy();
    }
    this.#opened.clear();
  };

  async #greet(): Promise<void> {
    const { brokers, label } = this.url;
    for (const [at, address] of brokers.entries()) {
      this.#bootstrap = address;
      try {
        this.versions = await highestVersions(await this.#connection(address));
        break;
      } catch (thrown) {
        this.#throwIfClosed();
        const error = kafkaError(thrown, label, "connect", true);
        if (at === brokers.length - 1 || error.code !== "CONNECTION_FAILED") throw error;
      }
    }
    if ((this.versions.get(METADATA.key) ?? 0) >= METADATA.version) return;
    throw new TableferryError("NOT_SUPPORTED", `${label} is older than Kafka 3.1`, { hint: "Upgrade the brokers." });
  }

  #connection(address: Address): Promise<Connection> {
    this.#throwIfClosed();
    const connection = this.#connections.get(addressText(address)) ?? this.#connect(address);
    this.#connections.set(addressText(address), connection);
    return connection;
  }

  async #connect(address: Address): Promise<Connection> {
    const { clientId, tls, sasl, label } = this.url;
    const { connectTimeoutSeconds = 30, silenceSeconds = 60 } = this.endpoint;
    const connection = new Connection(clientId, {
      tls,
      tlsServerName: isIP(address.host) === 0,
      sasl,
      connectTimeout: connectTimeoutSeconds * 1000,
      requestTimeout: silenceSeconds * 1000,
    });
    // A failure also rejects the requests that it affects.
    connection.on("error", () => {});
    // Brokers close connections that have been idle.
    connection.on("close", () => this.#connections.delete(addressText(address)));
    connection.on("close", () => this.#opened.delete(connection));
    this.#opened.add(connection);
    try {
      await connection.connect(address.host, address.port);
      return connection;
    } catch (cause) {
      const isGiven = address === this.#bootstrap;
      const error = kafkaError(cause, isGiven ? label : `the broker ${addressText(address)}`, "connect", true);
      if (isGiven || error.code !== "CONNECTION_FAILED") throw error;
      throw new TableferryError(error.code, error.message, { hint: ADVERTISED_HINT, cause });
    }
  }

  #throwIfClosed(): void {
    if (this.#isClosed || this.options.signal.aborted) throw abortedError();
  }
}
