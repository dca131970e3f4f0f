// Spells a block's options as those of a URL.

const FORMAT_NAMES: Record<string, string> = { json: "jsonl", excel: "xlsx" };

export const formatName = (format: string): string => FORMAT_NAMES[format] ?? format.replace("_", "-");

/** The options that are set, as texts. */
export function urlProperties(options: Record<string, unknown>): Record<string, string> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** The option `schema`. It is written as text, since an object would put numeric keys first. */
export function schemaProperty(fields: readonly (readonly [name: string, type: string])[]): string {
  return `{${fields.map(([name, type]) => `${JSON.stringify(name)}:${JSON.stringify(type)}`)}}`;
}
