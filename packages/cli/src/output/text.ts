/** Escapes control characters, since names and values from a database must not control the terminal. */
export function escapeControls(text: string, keep = ""): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => (keep.includes(char) ? char : escaped(char)));
}

export const grouped = (count: number) => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (count: number, noun: string) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Gives a query without a path a name for people. It keeps SeaTunnel's name in JSON and in the ledger. */
export const shownName = (text: string) => text.replaceAll("null.null.default", "(query)");

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Pads the cells into aligned columns. The columns listed in `right` are right-aligned. */
export function alignColumns(rows: readonly string[][], right: readonly number[] = []): string[] {
  const safe = rows.map((row) => row.map((cell) => escapeControls(cell)));
  const widths = (safe[0] ?? []).map((_, at) => safe.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const pad = (cell: string, at: number) =>
    right.includes(at) ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0);
  return safe.map((row) => row.map(pad).join("  ").trimEnd());
}
