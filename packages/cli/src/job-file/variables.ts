import { KeyFinder } from "./key-finder.js";
import { isSection } from "./sections.js";
import { MAX_BYTES, type SourceText } from "./source-text.js";
import { type Entry, MAX_DEPTH, type Node, TOO_DEEP } from "./tree.js";

export type Variables = Record<string, string | undefined>;

const VARIABLE = /\$\{(\??)([\w.-]{1,256})(?::((?:[^}$]|\$(?!\{)){0,4096}))?\}/g;

/** Placeholders, which are left for the sink to fill in for each table. */
const PLACEHOLDERS = /^((database|schema|table)_name|(schema|table)_full_name|(primary|unique)_key|field_names)$/;

/** Options that hold SeaTunnel's own variables, and have no effect here. */
const UNEXPANDED = /^(file_name|partition_dir)_expression$/;

/**
 * Expands `${KEY}`, `${KEY:default}` and `${?KEY}`, from the job's other keys and from the variables. What a variable
 * holds is never expanded or parsed again. Top-level keys that served only to be referred to are left out.
 */
export function expandVariables(root: Node, variables: Variables, source: SourceText): Node {
  return root.kind === "block" ? new Expansion(root, variables, source).job() : root;
}

type Block = Extract<Node, { kind: "block" }>;
type Text = Extract<Node, { kind: "text" }>;

/** The values that references may add, which is as many as a file may have. */
const MAX_VALUES = 1_000_000;

class Expansion {
  readonly #keys: KeyFinder;
  /** The keys that are being expanded. To itself, a key is what it was before, or else a variable. */
  readonly #open = new Set<Entry>();
  /** The first part of each path that has led to a key. */
  readonly #referred = new Set<string>();
  #references = 0;
  #values = 0;
  #size: number;

  constructor(
    private readonly root: Block,
    private readonly variables: Variables,
    private readonly source: SourceText,
  ) {
    this.#keys = new KeyFinder(root);
    this.#size = source.text.length;
  }

  job(): Node {
    const entries = this.root.entries.map((entry) =>
      isSection(entry.key) ? { ...entry, value: this.#entry(entry, /^sink(\.|$)/i.test(entry.key)) } : entry,
    );
    return { ...this.root, entries: entries.filter(({ key }) => isSection(key) || !this.#referred.has(headOf(key))) };
  }

  #entry(entry: Entry, inSink: boolean): Node {
    if (UNEXPANDED.test(entry.key)) return entry.value;
    if (this.#references > 0 && this.#open.size > 2 * MAX_DEPTH) throw this.source.error(entry.at, TOO_DEEP);
    this.#open.add(entry);
    const value = this.#node(entry.value, inSink);
    this.#open.delete(entry);
    return value;
  }

  #node(node: Node, inSink: boolean): Node {
    if (this.#references > 0) this.#count(node.at, node.kind === "text" ? node.text.length : 0);
    if (node.kind === "list") return { ...node, items: node.items.map((item) => this.#node(item, inSink)) };
    if (node.kind === "block")
      return { ...node, entries: node.entries.map((entry) => ({ ...entry, value: this.#entry(entry, inSink) })) };
    return node.kind === "null" ? node : this.#text(node, inSink);
  }

  #count(at: number, size: number): void {
    this.#size += size;
    if (this.#size > MAX_BYTES)
      throw this.source.error(at, "with its variables, the job is larger than the limit of 16 MiB");
    if (this.#references > 0 && ++this.#values > MAX_VALUES)
      throw this.source.error(at, "with its references, the job is past the limit of 1,000,000 values");
  }

  #text(node: Text, inSink: boolean): Node {
    let text = "";
    let copied = 0;
    let unset = false;
    // Not `replace`, which would find every match before the size limit could stop it.
    for (const { 0: whole, 1: optional, 2: name = "", 3: fallback, index } of node.text.matchAll(VARIABLE)) {
      if (inSink && PLACEHOLDERS.test(name)) continue;
      const variable = Object.hasOwn(this.variables, name) ? this.variables[name] : undefined;
      const key = this.#key(name, variable, node.at, inSink);
      if (key && key.kind !== "text") {
        if (whole === node.text) return key;
        throw this.source.error(node.at, `${name} is a ${key.kind}, and can't be part of a text`);
      }
      const value = key?.text ?? variable ?? fallback;
      if (value === undefined && !optional) throw this.#unset(name, node.at);
      unset = value === undefined;
      if (!key) this.#count(node.at, value?.length ?? 0);
      text += node.text.slice(copied, index) + (value ?? "");
      copied = index + whole.length;
    }
    text += node.text.slice(copied);
    return unset && text === "" ? { kind: "null", at: node.at } : { ...node, text };
  }

  /** The value of the key with this path. Blocks of one name are merged, and otherwise the last that is set counts. */
  #key(path: string, variable: string | undefined, at: number, inSink: boolean): Node | undefined {
    // `${env}` is a common variable, and a whole section is of no use as a value.
    const entries = isSection(path) && !path.includes(".") ? [] : this.#keys.find(path);
    const usable = entries.filter((entry) => !this.#open.has(entry));
    if (usable.length === 0) return undefined;
    if (usable.length > 1 && /^(source|sink)\./i.test(path))
      throw this.source.error(at, `the job has ${path} more than once`, "Refer to a top-level key in each place.");
    this.#referred.add(headOf(path));
    this.#references++;
    const values = usable.map((entry) => this.#entry(entry, inSink)).filter(({ kind }) => kind !== "null");
    this.#references--;
    const last = values.at(-1);
    if (last?.kind === "block")
      return { ...last, entries: values.flatMap((value) => (value.kind === "block" ? value.entries : [])) };
    if (variable === undefined || !last) return last;
    if (usable.length < entries.length) return undefined;
    if (last.kind === "text" && last.text === variable) return last;
    const hint = `Rename the key, or let the variable win: ${path} = \${${path}:DEFAULT}.`;
    throw this.source.error(at, `${path} is both a key of the job and a variable, with another value`, hint);
  }

  #unset(name: string, at: number) {
    if (name.includes(".") && this.#keys.find(name).some((entry) => this.#open.has(entry)))
      return this.source.error(at, `${name} refers to itself`, "Give it a value.");
    if (name.includes(".") && isSection(name)) {
      const hint = `Spell it as the job does, with any plugin's name, or pass -i ${name}=VALUE.`;
      return this.source.error(at, `the job has no key ${name}, and no such variable is set`, hint);
    }
    const hint = `Pass -i ${name}=VALUE, set it in the environment, or give a default: \${${name}:VALUE}.`;
    return this.source.error(at, `the variable ${name} is not set`, hint);
  }
}

const headOf = (path: string) => path.split(".", 1)[0] as string;
