// Opens a workbook's parts: its list of sheets, its number formats and its shared strings.

import { posix } from "node:path";
import { TableferryError } from "@tableferry/sdk";
import { withRoom } from "@tableferry/sdk/internal";
import type { FileOptions } from "../options.js";
import { openFile, type StoredFile } from "../source/stored-file.js";
import { type ZipMember, zipMembers } from "../source/zip.js";
import { type NumberStyle, styleOfFormat } from "./numbers.js";
import { type Attributes, decodeXml, notAWorkbook, parseWhole, RichText } from "./xml.js";

/** Every cell has its own address, so a real sheet packs far worse than plain text can. */
const MOST_PACKED = 100;
/** For the parts that are held in memory. */
const LARGEST_PART = 256 << 20;

export interface Sheet {
  name: string;
  part: ZipMember;
}

interface Relation {
  id?: string;
  /** The last word of its type, such as `worksheet`. */
  type: string;
  part?: ZipMember;
}

/** The texts that cells refer to by number, as bytes, which take less memory than strings. */
export class SharedStrings {
  #data: Buffer = Buffer.alloc(0);
  readonly #ends = [0];

  add(text: string): void {
    const start = this.#ends.at(-1) as number;
    this.#data = withRoom(this.#data, start, 3 * text.length);
    this.#ends.push(start + this.#data.write(text, start));
  }

  at(index: number): string {
    const end = this.#ends[index + 1];
    if (end === undefined) throw new Error("a cell refers to a text that is missing");
    return this.#data.toString("utf8", this.#ends[index], end);
  }
}

/** Each sheet is read several times, and all of them need the same strings. */
let latest: { key: string; strings: WeakRef<SharedStrings> } | undefined;

export class Workbook {
  readonly sheets: Sheet[] = [];
  /** Its days count from 1904, and not from 1900. */
  from1904 = false;
  #relations: Relation[] = [];

  private constructor(
    private readonly file: StoredFile,
    private readonly parts: Map<string, ZipMember>,
  ) {}

  static async open(file: StoredFile, options: FileOptions, signal: AbortSignal): Promise<Workbook> {
    const opened = await openFile(file);
    const start = await opened.slice(0, Math.min(2, file.size)).finally(opened.close);
    if (start.toString("latin1") !== "PK")
      throw notAWorkbook(file.label, "it has a password, or another format, such as the old .xls");
    const members = await zipMembers(file, options.maxUnpackRatio ?? MOST_PACKED, signal);
    const workbook = new Workbook(file, new Map(members.map((member) => [member.name.toLowerCase(), member])));
    await workbook.#readSheets();
    return workbook;
  }

  /** How each of the cells' styles shows a number. */
  async styles(): Promise<NumberStyle[]> {
    const formats = new Map<string | undefined, string>();
    const styles: NumberStyle[] = [];
    let list = "";
    await this.#parse(this.#related("styles"), (tag, attributes) => {
      if (tag === "numFmts" || tag === "cellXfs" || tag === "cellStyleXfs" || tag === "dxfs") list = tag;
      if (tag !== "numFmt" && tag !== "xf") return;
      const { numFmtId, formatCode = "" } = attributes();
      if (list === "numFmts") formats.set(numFmtId, decodeXml(formatCode));
      if (list === "cellXfs") styles.push(styleOfFormat(Number(numFmtId), formats.get(numFmtId)));
    });
    return styles;
  }

  async sharedStrings(): Promise<SharedStrings> {
    const key = `${this.file.path} ${this.file.stamp}`;
    const known = latest?.key === key && latest.strings.deref();
    if (known) return known;
    const strings = new SharedStrings();
    const part = this.#related("sharedStrings");
    const item = new RichText();
    if (part) {
      await parseWhole(this.#limited(part), this.file.label, {
        open: (tag) => item.open(tag),
        text: (text) => item.text(text),
        close: (tag) => (tag === "si" ? strings.add(item.take()) : item.close(tag)),
      });
    }
    latest = { key, strings: new WeakRef(strings) };
    return strings;
  }

  async #readSheets(): Promise<void> {
    const main = (await this.#relationsOf("")).find(({ type }) => type === "officeDocument")?.part;
    if (!main?.name.endsWith(".xml")) throw notAWorkbook(this.file.label, "it has no list of sheets");
    this.#relations = await this.#relationsOf(main.name);
    await this.#parse(main, (tag, attributes) => {
      if (tag === "workbookPr") this.from1904 ||= /^(1|true)$/.test(attributes().date1904 ?? "");
      if (tag !== "sheet") return;
      const { name = "", ...others } = attributes();
      const id = Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1];
      const relation = this.#relations.find((each) => each.id === id);
      // A chart or a macro may have a sheet to itself.
      if (relation && relation.type !== "worksheet") return;
      if (!relation?.part) throw new Error(`the sheet ${name} is missing`);
      this.sheets.push({ name: decodeXml(name), part: relation.part });
    });
  }

  async #relationsOf(name: string): Promise<Relation[]> {
    const folder = posix.dirname(name);
    const list = this.parts.get(posix.join(folder, "_rels", `${posix.basename(name)}.rels`).toLowerCase());
    const relations: Relation[] = [];
    await this.#parse(list, (tag, attributes) => {
      if (tag !== "Relationship") return;
      const { Id, Type = "", Target = "" } = attributes();
      const path = posix.resolve("/", folder, decodeXml(Target)).slice(1);
      relations.push({ id: Id, type: posix.basename(Type), part: this.parts.get(path.toLowerCase()) });
    });
    return relations;
  }

  #related(type: string): ZipMember | undefined {
    return this.#relations.find((relation) => relation.type === type)?.part;
  }

  async #parse(part: ZipMember | undefined, open: (tag: string, attributes: () => Attributes) => void): Promise<void> {
    if (part) await parseWhole(this.#limited(part), this.file.label, { open });
  }

  #limited(part: ZipMember): ZipMember {
    if (part.size <= LARGEST_PART) return part;
    throw new TableferryError(
      "LIMIT_EXCEEDED",
      `${this.file.label}: ${part.name} is larger than the limit of 256 MiB`,
      {
        hint: "Save each sheet as CSV.",
      },
    );
  }
}
