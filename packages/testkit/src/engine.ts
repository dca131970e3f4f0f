export const ENGINES = ["postgres", "mariadb", "mysql"] as const;

/** A kind of server. `mysql` is Oracle's. */
export type Engine = (typeof ENGINES)[number];

export interface Server {
  engine: Engine;
  /** A login that may create databases. */
  url: string;
  /** Where it came from, for people. */
  origin: string;
  /** The folder of its programs, if we started it. */
  programs?: string;
  /** Stops it and removes its files, if we started it. */
  stop(): Promise<void>;
}

export const urlVariable = (engine: Engine) => `TABLEFERRY_TEST_${engine.toUpperCase()}_URL`;

export function howToGet(engine: Engine): string {
  const install = {
    postgres: "install PostgreSQL (Debian: postgresql) or micromamba",
    mariadb: "install MariaDB (Debian: mariadb-server)",
    mysql: "install MySQL 8.4 or micromamba",
  }[engine];
  return `${install}, or set ${urlVariable(engine)}`;
}
