import { randomBytes } from "node:crypto";
import { TableferryError } from "@tableferry/sdk";
import { needsMaskKey, type ShapeOptions } from "./options.js";

export const MASK_KEY_VARIABLE = "TABLEFERRY_MASK_KEY";
/** No variable can hold a NUL, so this marks a key that nobody has given. */
const RANDOM = "\0random ";

export const randomMaskKey = () => RANDOM + randomBytes(32).toString("hex");

export const isRandomKey = ({ maskKey }: ShapeOptions) => maskKey?.startsWith(RANDOM) === true;

export const environmentMaskKey = () => process.env[MASK_KEY_VARIABLE] || undefined;

/** The source with its mask key: its own, the environment's, or else `fallback`. */
export function withMaskKey<Source extends ShapeOptions>(source: Source, fallback: string): Source {
  if (!needsMaskKey(source)) return source;
  return { ...source, maskKey: source.maskKey ?? environmentMaskKey() ?? fallback };
}

/** Refuses a random key. `why` says what needs the masks of another process. */
export function requireMaskKey(pipelines: readonly { source: ShapeOptions }[], why: string, hint: string): void {
  if (!pipelines.some(({ source }) => isRandomKey(source))) return;
  throw new TableferryError("INVALID_JOB", `${MASK_KEY_VARIABLE} isn't set, and ${why}`, { hint });
}
