import { groupBy } from "@tableferry/sdk";
import type { Entry, Node } from "./tree.js";

/** Finds a job file's keys by their dotted paths. */
export class KeyFinder {
  readonly #indexes = new Map<Node, Map<string, Entry[]>>();
  readonly #found = new Map<string, Entry[]>();

  constructor(private readonly root: Node) {}

  /** Every entry with this path, in the file's order. */
  find(path: string): Entry[] {
    const found = this.#found.get(path) ?? this.#below(this.root, path).sort((a, b) => a.at - b.at);
    this.#found.set(path, found);
    return found;
  }

  /** A dotted key is stored whole, so each dot of the path may be inside a key or between two. */
  #below(node: Node, path: string): Entry[] {
    if (node.kind !== "block") return [];
    const index = this.#indexes.get(node) ?? groupBy(node.entries, ({ key }) => key);
    this.#indexes.set(node, index);
    const deeper = [...path.matchAll(/\./g)].flatMap(({ index: dot }) =>
      (index.get(path.slice(0, dot)) ?? []).flatMap(({ value }) => this.#below(value, path.slice(dot + 1))),
    );
    return [...(index.get(path) ?? []), ...deeper];
  }
}
