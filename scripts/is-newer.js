import { statSync } from "node:fs";

/** Whether `output` exists, and was written after each of `inputs`. */
export function isNewer(output, inputs) {
  const written = statSync(output, { throwIfNoEntry: false })?.mtimeMs;
  return written !== undefined && inputs.every((input) => statSync(input).mtimeMs < written);
}
