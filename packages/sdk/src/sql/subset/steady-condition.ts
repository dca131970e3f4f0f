import { TableferryError } from "../../errors/error.js";
import type { SqlSyntax } from "../syntax/syntax.js";
import { isToken, type Token, tokenize } from "../syntax/tokenize.js";

const words = (list: string) => list.split(/\s+/);

const CHANGING_WORDS = words(`current_date current_time current_timestamp localtime localtimestamp utc_date utc_time
  utc_timestamp tablesample`);
const CHANGING_FUNCTIONS = words(`rand random randomblob newid uuid uuidv4 uuidv7 gen_random_uuid now today curdate
  curtime sysdate getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset clock_timestamp statement_timestamp
  transaction_timestamp`);
/** These read the clock if they are given no time, or the time `'now'`. */
const TIME_FUNCTIONS = words("date time datetime julianday strftime unixepoch unix_timestamp");
/** These read the clock if they are given only one argument. */
const TWO_ARGUMENT_FUNCTIONS = words("strftime age");
const TIME_TYPES = words("date time timetz timestamp timestamptz");
/** PostgreSQL reads the clock to turn these into a time. */
const RELATIVE_TIME = /^'\s*(now|today|yesterday|tomorrow)\b/i;

/** Refuses a condition that is known to use random numbers or the clock, since each connection evaluates it anew. */
export function expectSteady(syntax: SqlSyntax, condition: string): void {
  const tokens = tokenize(syntax, condition);
  const changing = tokens.find((_, at) => changes(tokens, at));
  if (changing) throw unsteady(changing);
}

/**
 * Refuses a string such as `'today'` that is read as a time only because of what it is compared with. The server shows
 * that: it takes a fixed time in the string's place, and no other word.
 */
export async function expectNoRelativeTime(
  syntax: SqlSyntax,
  condition: string,
  isValid: (condition: string) => Promise<boolean>,
): Promise<void> {
  for (const token of tokenize(syntax, condition)) {
    if (token.kind !== "string" || !RELATIVE_TIME.test(token.text)) continue;
    const takes = (text: string) => isValid(condition.slice(0, token.start) + text + condition.slice(token.end));
    if (!(await takes("'word'")) && (await takes("'2000-01-01 00:00:00'"))) throw unsteady(token);
  }
}

function unsteady({ text }: Token): TableferryError {
  const message = `${text} gives another result each time, and every connection must find the same rows`;
  const hint = "Write a fixed date, or for a sample a condition such as id % 100 = 0.";
  return new TableferryError("INVALID_JOB", message, { hint });
}

function changes(tokens: readonly Token[], at: number): boolean {
  const [name, open] = tokens.slice(at, at + 2);
  if (isToken(name, ...CHANGING_WORDS)) return true;
  if (name?.kind === "string") return RELATIVE_TIME.test(name.text) && isReadAsTime(tokens, at);
  if (!open || !isToken(open, "(")) return false;
  if (!isToken(name, ...TIME_FUNCTIONS, ...TWO_ARGUMENT_FUNCTIONS)) return isToken(name, ...CHANGING_FUNCTIONS);
  const rest = tokens.slice(at + 2);
  const close = rest.findIndex(({ depth }) => depth === open.depth);
  const inside = rest.slice(0, close);
  const hasSecond = inside.some((token) => isToken(token, ",") && token.depth === open.depth + 1);
  if (isToken(name, ...TWO_ARGUMENT_FUNCTIONS) && !hasSecond) return true;
  return close === 0 || inside.some(({ text }) => text.toLowerCase() === "'now'");
}

/** Whether a string follows a type of time, whose name may end in `ZONE`, or is cast to one. */
function isReadAsTime(tokens: readonly Token[], at: number): boolean {
  if (isToken(tokens[at - 1], ...TIME_TYPES, "zone")) return true;
  const after = tokens.slice(at + 1, at + 4);
  const type = after.findIndex((token) => !isToken(token, ":", "as"));
  return type > 0 && isToken(after[type], ...TIME_TYPES);
}
