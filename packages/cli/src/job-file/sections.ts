import { didYouMean } from "@tableferry/sdk/internal";
import { PLUGINS } from "./options/plugins.js";
import type { SourceText } from "./source-text.js";
import type { Entry, Node } from "./tree.js";

const SECTIONS = ["env", "source", "transform", "sink"] as const;

/** Whether a top-level key, which may be dotted, belongs to a section. */
export function isSection(key: string): boolean {
  return SECTIONS.some((name) => name === key.split(".", 1)[0]?.toLowerCase());
}

/** Each section's entries. A plugin's block has the plugin's name as its key, in whichever form it was written. */
export function sectionsOf(root: Node, source: SourceText): Record<(typeof SECTIONS)[number], Entry[]> {
  if (root.kind === "list" || root.kind === "text")
    throw source.error(root.at, "this is not a job", "A job has the sections env, source, transform and sink.");
  const sections = { env: [] as Entry[], source: [] as Entry[], transform: [] as Entry[], sink: [] as Entry[] };
  if (root.kind === "null") return sections;
  for (const entry of root.entries) {
    // `env.parallelism = 2` is `env { parallelism = 2 }`.
    const [, head = "", rest] = /^([^.]*)(?:\.(.+))?/s.exec(entry.key) ?? [];
    const name = SECTIONS.find((each) => each === head.toLowerCase());
    // These keys are for editors, and for holding YAML anchors.
    if (head === "$schema" || head.startsWith("x-")) continue;
    if (!name) {
      const hint = didYouMean(
        head.slice(0, 100),
        SECTIONS,
        "Its sections are env, source, transform and sink. Any other key must be referred to, as in ${name}.",
      );
      throw source.error(entry.at, `a job has no section ${head.slice(0, 100)}`, hint);
    }
    if (rest) sections[name].push({ ...entry, key: rest });
    else for (const inner of entriesOf(name, entry.value, source)) sections[name].push(inner);
  }
  return sections;
}

const isPluginName = ({ key }: Entry) => /^plugin[_-]name$/i.test(key);

function entriesOf(section: string, node: Node, source: SourceText): Entry[] {
  if (node.kind === "null") return [];
  if (node.kind === "block" && (section === "env" || !node.entries.some(isPluginName))) return node.entries;
  if (node.kind === "text" || section === "env")
    throw source.error(node.at, `${section} must be a block`, `Write it as ${section} { ... }.`);
  return (node.kind === "list" ? node.items : [node]).map((item): Entry => {
    const entries = item.kind === "block" ? item.entries : [];
    const name = entries.findLast(isPluginName)?.value;
    if (name?.kind === "text")
      return {
        key: name.text.trim(),
        at: item.at,
        value: { kind: "block", at: item.at, entries: entries.filter((entry) => !isPluginName(entry)) },
      };
    if (entries.length === 1 && entries[0] && entries[0].value.kind !== "text") return entries[0];
    throw source.error(
      item.at,
      `this ${section} has no plugin_name`,
      `Add one, such as ${section === "transform" ? "Sql" : "Jdbc"}.`,
    );
  });
}

export function pluginOf<Role extends keyof typeof PLUGINS>({ key, at, value }: Entry, role: Role, source: SourceText) {
  const names = Object.keys(PLUGINS[role]);
  const name = names.find((each) => each.toLowerCase() === key.toLowerCase());
  if (name) return name as keyof (typeof PLUGINS)[Role];
  if (value.kind === "text" || value.kind === "list")
    throw source.error(at, `the option ${key} is outside a plugin's block`, `Put it inside ${names[0]} { ... }.`);
  const hint = didYouMean(key.slice(0, 100), names, `Use one of ${names.join(", ")}.`);
  throw source.error(at, `the ${role} plugin ${key} is not supported`, hint, "NOT_SUPPORTED");
}
