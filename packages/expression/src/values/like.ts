import { likeParts } from "../patterns.js";
import { unitsOf } from "./code-points.js";

const ANY_RUN = -1;
const ANY_ONE = -2;

/** A test for a pattern of `LIKE`. It takes at most the text's length times the pattern's. */
export function likeMatcher(pattern: string, escapeCharacter: string): (text: string) => boolean {
  const parts = likeParts(pattern, escapeCharacter).map((part) => {
    if (part === "%") return ANY_RUN;
    return part === "_" ? ANY_ONE : (part.codePointAt(1) as number);
  });
  return (text) => {
    let at = 0;
    let next = 0;
    // Only the last `%` so far ever has to take more of the text.
    let afterRun = -1;
    let runEnd = 0;
    while (at < text.length) {
      const part = parts[next];
      const character = text.codePointAt(at) as number;
      if (part === ANY_RUN) {
        afterRun = ++next;
        runEnd = at;
        if (next === parts.length) return true;
      } else if (part === character || part === ANY_ONE) {
        at += unitsOf(character);
        next++;
      } else if (afterRun >= 0) {
        runEnd += unitsOf(text.codePointAt(runEnd) as number);
        at = runEnd;
        next = afterRun;
      } else return false;
    }
    while (parts[next] === ANY_RUN) next++;
    return next === parts.length;
  };
}
