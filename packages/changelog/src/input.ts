import { type ErrorCode, TableferryError } from "@tableferry/sdk";

/** Where text comes from, for messages: a file, or a topic's partition. */
export interface Place {
  label: string;
  /** It has messages at offsets, and no lines. */
  holdsMessages?: boolean;
  /** What it has in place of lines, such as a sheet's rows. */
  unit?: string;
}

/** One line of a file, or one message. */
export interface Line {
  bytes: Buffer;
  number: number;
}

/** How values are spelt, as far as the user has said. */
export interface ValueOptions {
  dateOrder?: "dmy" | "mdy" | "ymd";
  /** A year of two digits lies in the hundred years that start with this one. */
  centuryStart?: number;
  decimalSeparator?: "." | ",";
  /** How `debezium-json` without a schema spells decimals and times. */
  decimalEncoding?: "base64" | "string";
  timeUnit?: "ms" | "us" | "ns";
  /** Column names with SeaTunnel's type names, in the order given. */
  schema?: [name: string, type: string][];
  /** In a changelog of several tables: the end of the wanted one's path, in which `*` is a wildcard. */
  table?: string;
}

/** What a decoder needs to know of the text that it is given. */
export interface Input {
  file: Place;
  options: ValueOptions;
  /** Set for text that Tableferry wrote, whose spellings are known. */
  manifest?: object;
  /** The option `null` applies to its values. */
  hasNullOption?: boolean;
  warn(message: string): void;
}

export function errorAt(place: Place, line: number, what: string, hint: string, code: ErrorCode = "BAD_VALUE") {
  const unit = place.holdsMessages ? "offset" : (place.unit ?? "line");
  return new TableferryError(code, `${place.label}, ${unit} ${line}: ${what}`, { hint });
}

export const itemOf = (place: Place) => (place.holdsMessages ? "message" : "line");

/** Quotes a text for a message, and truncates it. */
export const shown = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);
