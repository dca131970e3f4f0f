import { ENV } from "./env.js";
import { PLUGINS } from "./plugins.js";
import type { OptionTable, ValueKind } from "./table.js";

const anyCase = (word: string) =>
  word.replace(/[a-z]/gi, (letter) => `[${letter.toUpperCase()}${letter.toLowerCase()}]`).replace(/[-_]/g, "[-_]");
/** The schema for a string that has one of these forms, or contains a variable. */
const text = (...forms: string[]) => ({ type: "string", pattern: `^(${forms.join("|")})$|\\$\\{` });
/** The schema for a choice of words. Editors suggest the `enum`, and the pattern accepts any case. */
const choice = (words: readonly string[]) => ({ anyOf: [{ enum: words }, text(...words.map(anyCase))] });
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const oneOrMore = (item: object) => ({ anyOf: [{ type: "array", items: item }, item] });

const VALUES = {
  text: { anyOf: [{ type: "string" }, { type: "number" }, { type: "boolean" }] },
  count: { anyOf: [{ type: "integer", minimum: 1 }, text("0*[1-9][0-9]*")] },
  whole: { anyOf: [{ type: "integer", minimum: 0 }, text("[0-9]+")] },
  flag: { anyOf: [{ type: "boolean" }, text(...["true", "false", "yes", "no", "on", "off"].map(anyCase))] },
  list: oneOrMore(ref("text")),
  map: { type: "object" },
  block: { type: "object" },
  blocks: oneOrMore({ type: "object" }),
  any: { anyOf: [ref("text"), { type: "array" }, { type: "object" }] },
};

interface Block {
  type: "object";
  properties: Record<string, object>;
}

function schemaOf(kind: ValueKind, inner: OptionTable | undefined): object {
  if (typeof kind !== "string") return choice(kind.map((word) => word.toUpperCase()));
  if (!inner) return ref(kind);
  if (kind === "block") return blockOf(inner);
  return oneOrMore("path" in inner.honoured ? { anyOf: [blockOf(inner), { type: "string" }] } : blockOf(inner));
}

/**
 * The schema for a block. Other names are allowed, since the reader accepts any case and only warns of an unknown one.
 */
function blockOf({ honoured, ignored, refused, inner }: OptionTable): Block {
  const properties: Block["properties"] = {};
  for (const name of ignored) properties[name] = { description: "Accepted, with no effect." };
  for (const [name, refusal] of Object.entries(refused)) {
    properties[name] =
      typeof refusal === "string"
        ? { description: `Refused. ${refusal}`, not: {} }
        : { description: `Refused unless it is ${refusal.unless.join(" or ")}. ${refusal.hint}` };
  }
  const groups = new Map<string, Block>();
  for (const [name, [kind, ...spellings]] of Object.entries(honoured)) {
    for (const spelling of spellings) {
      const value = schemaOf(kind, inner?.[name]);
      // `rules.*` and `schema.*` are written as nested blocks. Other dotted names are written flat.
      const [, group, rest = ""] = /^(rules|schema)\.(?!change\.)(.+)/.exec(spelling) ?? [];
      if (group && !groups.has(group)) groups.set(group, { type: "object", properties: {} });
      (groups.get(group ?? "")?.properties ?? properties)[group ? rest : spelling] = value;
    }
  }
  const named = Object.entries(properties).filter(([name]) => !name.endsWith("*"));
  return { type: "object", properties: Object.fromEntries([...named, ...groups]) };
}

/** The JSON Schema of a job in SeaTunnel's form, where `plugin_name` names each block. */
export function jobSchema(): object {
  const section = (plugins: Record<string, OptionTable>) => {
    const blocks = [...new Set(Object.values(plugins))].map((table) => {
      const names = Object.keys(plugins).filter((name) => plugins[name] === table);
      const properties = { plugin_name: choice(names), ...blockOf(table).properties };
      return { title: names.join(", "), type: "object", required: ["plugin_name"], properties };
    });
    return { type: "array", items: { anyOf: blocks } };
  };
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Tableferry job",
    type: "object",
    required: ["source"],
    properties: {
      env: blockOf(ENV),
      source: section(PLUGINS.source),
      transform: section(PLUGINS.transform),
      sink: section(PLUGINS.sink),
    },
    $defs: VALUES,
  };
}
