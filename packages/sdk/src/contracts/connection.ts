/** Where a database is and how to log in. `user`, `password` and `properties` win over the URL's. */
export interface Endpoint {
  url: string;
  user?: string;
  password?: string;
  /** Used when neither `password` nor the URL gives one. */
  fallbackPassword?: string;
  properties?: Record<string, string>;
  connectTimeoutSeconds?: number;
  /**
   * How long a call may wait without traffic before the server is asked whether it is still working. The default is 60.
   */
  silenceSeconds?: number;
}

/** The options of every connection. What is passed to `warn` reaches the user. */
export interface ConnectOptions {
  /** Aborting stops the running query on the server, closes the connection and rejects every call on it. */
  signal: AbortSignal;
  warn(message: string): void;
  /**
   * Given if the job's password is a function, and so may expire. The endpoint has the password for this connection.
   * Call this for each further connection that you open yourself.
   */
  newPassword?(signal: AbortSignal): Promise<string>;
}

/** How to open a source. */
export interface SourceOptions extends ConnectOptions {
  /** Read a table even though a row-level policy hides some of its rows. */
  visibleRowsOnly?: boolean;
  /** The tables are read to verify them as a job's target, so the login may have only a target's rights. */
  isTarget?: boolean;
  /** All that the source holds goes into one table, so it may list as one what it would list as several. */
  intoOneTable?: boolean;
}

/** How to open a sink. */
export interface SinkOptions extends ConnectOptions {
  /** The sink will only be inspected. A missing database then reads as empty, instead of being created. */
  inspectOnly: boolean;
}

/** The server and database that a connection has reached. */
export interface Location {
  /** The database's name for messages. It holds no secret. */
  label: string;
  /** Identifies the server or file: two connections to it have the same value, whatever their URLs. */
  server: string;
  database?: string;
  /** The schemas in which an unqualified name is looked up. The first is the default. */
  searchPath?: readonly string[];
}
