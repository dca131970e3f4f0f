import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { read } from "@tableferry/core";
import { scratchFolder } from "../support/databases.js";
import { dialects, failure } from "../support/jobs.js";

/** Writes files into a new folder. The URL names the first of them, or `at`. */
export function saved(contents, options = {}, at = Object.keys(contents)[0]) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const query = new URLSearchParams({ ...options, ...(options.schema && { schema: JSON.stringify(options.schema) }) });
  return { path: join(folder, at), url: `file:${join(folder, at)}${query.size > 0 ? `?${query}` : ""}` };
}

/** The message and the hint of an error, or of the first of its problems. */
export async function refusal(promise) {
  const error = await failure(promise);
  const { message, hint } = error.problems?.[0] ?? error;
  return `${message} / ${hint}`;
}

/** The rows of each table, and all the warnings as one text. */
export async function contents({ url }, source) {
  const tables = {};
  const warnings = [];
  const onEvent = (event) => event.type === "warning" && warnings.push(event.message);
  for await (const { table, input } of read({ source: { url, ...source } }, { dialects, onEvent })) {
    tables[table] ??= [];
    tables[table].push(input);
  }
  return { tables, warnings: warnings.join("\n") };
}

/** A zip file. `statedSize` replaces the size that each member claims. */
export function zip(members, statedSize) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const halves = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(members)) {
    const name = Buffer.from(path);
    const packed = deflateRawSync(content);
    const sizes = words(crc32(content), packed.length, statedSize ?? Buffer.byteLength(content));
    const header = Buffer.concat([halves(20, 0x800, 8, 0, 33), sizes, halves(name.length, 0)]);
    bodies.push(Buffer.concat([words(0x04034b50), header, name, packed]));
    directory.push(Buffer.concat([words(0x02014b50), halves(20), header, halves(0, 0, 0), words(0, offset), name]));
    offset += bodies.at(-1).length;
  }
  const list = Buffer.concat(directory);
  const count = directory.length;
  return Buffer.concat([
    ...bodies,
    list,
    words(0x06054b50),
    halves(0, 0, count, count),
    words(list.length, offset),
    halves(0),
  ]);
}
