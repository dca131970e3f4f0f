// Finds the package that serves a URL scheme.

const OFFICIAL = ["postgres", "mysql", "sqlite", "mssql", "duckdb", "files", "kafka"];
const OTHER_SCHEMES: Record<string, string> = {
  postgresql: "postgres",
  mariadb: "mysql",
  sqlite3: "sqlite",
  sqlserver: "mssql",
  file: "files",
};

/** The packages that may serve a URL scheme, in the order in which they are tried. */
export function packagesForScheme(scheme: string): string[] {
  return [`@tableferry/${OTHER_SCHEMES[scheme] ?? scheme}`, `tableferry-dialect-${scheme}`];
}

/** Tableferry's own package for a URL scheme, if it has one. */
export function officialPackage(scheme: string): string | undefined {
  const name = OTHER_SCHEMES[scheme] ?? scheme;
  return OFFICIAL.includes(name) ? `@tableferry/${name}` : undefined;
}
