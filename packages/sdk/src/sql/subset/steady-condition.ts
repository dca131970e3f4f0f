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

/** Refuses a condition that is known to use random numbers or the clock, since each connection evaluates it anew. */
export function expectSteady(syntax: SqlSyntax, condition: string): void {
  const tokens = tokenize(syntax, condition);
  const changing = tokens.find((_, at) => changes(tokens, at));
  if (!changing) return;
  const message = `${changing.text} gives another result each time, and every connection must find the same rows`;
  const hint = "Write a fixed date, or for a sample a condition such as id % 100 = 0.";
  throw new TableferryError("INVALID_JOB", message, { hint });
}

function changes(tokens: readonly Token[], at: number): boolean {
  const [name, open] = tokens.slice(at, at + 2);
  if (isToken(name, ...CHANGING_WORDS)) return true;
  if (!open || !isToken(open, "(")) return false;
  if (!isToken(name, ...TIME_FUNCTIONS)) return isToken(name, ...CHANGING_FUNCTIONS);
  const rest = tokens.slice(at + 2);
  const close = rest.findIndex(({ depth }) => depth === open.depth);
  return close === 0 || rest.slice(0, close).some(({ text }) => text.toLowerCase() === "'now'");
}
