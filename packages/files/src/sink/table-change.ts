import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Fence, type LedgerChanges, spellOption, TableferryError } from "@tableferry/sdk";
import { fileManifest, folderManifest, type Manifest } from "../manifest.js";
import { isPartitionFolder } from "../partition-folder.js";
import { encoderFor } from "./encode/choose-encoder.js";
import { contentsOf, entriesOf, isDataFile, isEmptyPart, isPart, partName } from "./layout.js";
import { type Move, removeIfEmpty, writeDurably } from "./moves.js";
import { OutputFile } from "./output-file.js";
import { isSingleFileTable, loadedManifest, manifestOf, ownFile } from "./tables.js";
import type { Target } from "./target.js";

/** What a DDL statement does to a file target. */
export type Work =
  | { kind: "root" }
  | { kind: "create"; manifest: Manifest }
  | { kind: "drop" | "empty" | "finish"; table: string }
  | { kind: "swap"; table: string; staged: string };

/** Prepares one statement's work under scratch names, and then commits it as moves. */
export class TableChange {
  readonly #moves: Move[] = [];
  /** The scratch files to remove if the change fails before its commit is recorded. */
  #made: string[] = [];
  /** The tables whose partition folders are left empty. */
  readonly #emptied: string[] = [];

  constructor(
    private readonly target: Target,
    private readonly fence: Fence | undefined,
  ) {}

  async run(work: Work, changes?: LedgerChanges): Promise<void> {
    const { layout, journal } = this.target;
    try {
      if (work.kind === "root") mkdirSync(layout.path, { recursive: true });
      else if (work.kind === "create") this.#create(work.manifest);
      else if (work.kind === "swap") await this.#swap(work.table, work.staged);
      else if (work.kind === "finish") await this.#finish(work.table);
      else this.#clear(work.table, work.kind === "drop");
      journal.commit(this.#moves, this.fence, changes, () => {
        this.#made = [];
      });
    } finally {
      for (const path of this.#made) rmSync(path, { force: true });
    }
    for (const folder of this.#emptied) removeEmptyPartitions(folder);
    if (work.kind === "drop" && this.#moves.length > 0) removeIfEmpty(layout.folderOf(work.table));
  }

  #create(manifest: Manifest): void {
    const { layout } = this.target;
    const { name } = manifest.table.id;
    const folder = layout.folderOf(name);
    const taken = isSingleFileTable(layout, name) && existsSync(layout.path);
    if (taken || existsSync(folderManifest(folder)) || entriesOf(folder).some(isDataFile))
      throw appeared(taken ? layout.path : folder);
    this.#putManifest(manifest, folderManifest(folder));
  }

  /**
   * Empties or drops a table. A drop only undoes a job's own work, so it leaves others' files. Emptying is the user's
   * request, so it removes those too.
   */
  #clear(table: string, drop: boolean): void {
    const { layout } = this.target;
    const manifest = manifestOf(layout, table);
    if (!manifest) return;
    const folder = layout.folderOf(table);
    const contents = contentsOf(folder, manifest.partitionBy !== undefined);
    for (const name of contents.filter(drop ? isPart : isDataFile)) this.#discard(join(folder, name));
    if (manifest.partitionBy) this.#emptied.push(folder);
    if (isSingleFileTable(layout, table) && ownFile(layout)) {
      if (!drop) this.#putManifest({ ...manifest, file: undefined }, folderManifest(folder));
      this.#discard(layout.path);
      this.#discard(fileManifest(layout.path));
    }
    if (drop) this.#discard(folderManifest(folder));
  }

  async #finish(table: string): Promise<void> {
    const { layout } = this.target;
    const folder = layout.folderOf(table);
    const manifest = loadedManifest(layout, table);
    if (isSingleFileTable(layout, table)) {
      const earlier = ownFile(layout);
      if (!earlier && existsSync(layout.path)) throw appeared(layout.path);
      await this.#join(manifest, folder, earlier);
    } else if (!layout.isOneFile && !manifest.partitionBy) {
      const files = entriesOf(folder).filter(isDataFile);
      if (files.length === 0) await this.#write(manifest, [], join(folder, partName("empty", manifest)));
      else if (files.length > 1) for (const name of files.filter(isEmptyPart)) this.#discard(join(folder, name));
    }
  }

  async #swap(table: string, staged: string): Promise<void> {
    const { layout } = this.target;
    const from = layout.folderOf(staged);
    const to = layout.folderOf(table);
    const loaded = loadedManifest(layout, staged);
    const manifest = { ...loaded, table: { ...loaded.table, id: { name: table } } };
    if (layout.isOneFile) {
      await this.#join(manifest, from);
      this.#discard(to);
      return;
    }
    this.#discard(folderManifest(from));
    this.#putManifest(manifest, folderManifest(from));
    // Files that hold no rows, such as notes, are kept.
    const isPartitioned = (manifest.partitionBy ?? manifestOf(layout, table)?.partitionBy) !== undefined;
    for (const name of contentsOf(to, isPartitioned)) {
      if (!isDataFile(name) && join(to, name) !== folderManifest(to))
        this.#moves.push({ from: join(to, name), to: join(from, name) });
    }
    this.#discard(to);
    this.#moves.push({ from, to });
  }

  /**
   * Joins the parts in `folder` into the target's single file, after the rows of the `earlier` file if there is one.
   */
  async #join(manifest: Manifest, folder: string, earlier?: Manifest): Promise<void> {
    const { path } = this.target.layout;
    const parts = entriesOf(folder).flatMap((name) => (isPart(name) ? join(folder, name) : []));
    const bytes = await this.#write(manifest, earlier ? [path, ...parts] : parts, path, !earlier);
    const empty = parts.length === 0 && earlier?.file?.empty !== false;
    this.#putManifest({ ...manifest, file: { bytes, empty } }, fileManifest(path));
    this.#discard(folder);
  }

  async #write(manifest: Manifest, parts: readonly string[], to: string, header = true): Promise<number> {
    const { guard, warn } = this.target;
    const encoder = await encoderFor(manifest, warn);
    const file = await OutputFile.create(this.#scratchFor(to));
    try {
      file.write(await encoder.start(header));
      for (const part of parts) await guard(() => encoder.append(part, file));
      await file.finish(encoder.end());
      return file.size;
    } catch (error) {
      await file.discard();
      throw error;
    }
  }

  #putManifest(manifest: Manifest, to: string): void {
    writeDurably(this.#scratchFor(to), `${JSON.stringify(manifest, undefined, 2)}\n`);
  }

  #scratchFor(to: string): string {
    const from = this.target.journal.scratch(this.fence);
    this.#made.push(from);
    this.#moves.push({ from, to });
    return from;
  }

  #discard(from: string): void {
    if (existsSync(from)) this.#moves.push({ from, to: this.target.journal.scratch(this.fence), discards: true });
  }
}

function removeEmptyPartitions(folder: string): void {
  for (const inner of entriesOf(folder).filter(isPartitionFolder)) {
    removeEmptyPartitions(join(folder, inner));
    removeIfEmpty(join(folder, inner));
  }
}

function appeared(path: string): TableferryError {
  return new TableferryError("UNSAFE_TARGET", `something else has written ${path} since the job was planned`, {
    hint: `Move it away, or use ${spellOption("mode", "replace")}.`,
  });
}
