// Reads the table of contents of pg_dump's custom format. Unlike its plain script, that has each object's dependencies,
// and no text in a definition can pass for the start of another.

/** The minor versions of format 1 that PostgreSQL 12 to 18 write. */
const VERSIONS = { oldest: 14, withCompressionByte: 15, withRelationKind: 16, newest: 16 };
const DATE_FIELDS = 7;
const POST_DATA = 4;

export interface Entry {
  id: number;
  /** The object's name. That of a constraint, a trigger or a default starts with its table's. */
  tag: string;
  /** Such as `TABLE` or `FK CONSTRAINT`. */
  kind: string;
  isPostData: boolean;
  create: string;
  drop: string;
  schema: string;
  tablespace: string;
  accessMethod: string;
  dependencies: number[];
}

/** Undefined for a version of the format that isn't known. */
export function readArchive(archive: Buffer): Entry[] | undefined {
  const [major, version = 0, , integerBytes = 4, offsetBytes = 8] = archive.subarray("PGDMP".length);
  if (major !== 1 || version < VERSIONS.oldest || version > VERSIONS.newest) return undefined;
  let at = 11;
  const skip = (bytes: number) => {
    at += bytes;
    return at - bytes;
  };
  function integer(): number {
    const isNegative = archive[skip(1)] !== 0;
    const value = archive.readUIntLE(skip(integerBytes), integerBytes);
    return isNegative ? -value : value;
  }
  function textOrNull(): string | null {
    const length = integer();
    return length < 0 ? null : archive.toString("utf8", skip(length), at);
  }
  const text = () => textOrNull() ?? "";
  const pass = (count: number, read: () => unknown) => Array.from({ length: count }, read);

  if (version >= VERSIONS.withCompressionByte) skip(1);
  else integer();
  pass(DATE_FIELDS, integer);
  // The database's name, and the versions of its server and of pg_dump.
  pass(3, text);

  return Array.from({ length: integer() }, (): Entry => {
    const id = integer();
    // Whether it has data, and its place in the catalog.
    integer();
    pass(2, text);
    const named = { id, tag: text(), kind: text(), isPostData: integer() === POST_DATA, create: text(), drop: text() };
    // Its COPY statement.
    text();
    const placed = { schema: text(), tablespace: text(), accessMethod: text() };
    if (version >= VERSIONS.withRelationKind) integer();
    // Its owner, and a flag that is no longer used.
    pass(2, text);
    const dependencies: number[] = [];
    for (let next = textOrNull(); next !== null; next = textOrNull()) dependencies.push(Number(next));
    skip(1 + offsetBytes);
    return { ...named, ...placed, dependencies };
  });
}
