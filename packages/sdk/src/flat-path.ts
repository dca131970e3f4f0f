import type { TableId, TablePath } from "./schema.js";

/** For files and topics, which have one level of names. A dot is part of the name. Double quotes make the name exact. */
export function parseFlatPath(text: string): TablePath {
  const quoted = /^"(?:[^"]|"")*"$/s.test(text);
  return { name: { text: quoted ? text.slice(1, -1).replaceAll('""', '"') : text, quoted } };
}

export function formatFlatPath({ name }: TableId): string {
  return /^[^\s"*]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}
