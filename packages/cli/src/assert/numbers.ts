import { plainDecimal } from "@tableferry/sdk";

/** The sign of `a - b`, computed exactly. NaN if either isn't a number. */
export function compare(a: string, b: string): number {
  const x = plainDecimal(a);
  const y = plainDecimal(b);
  if (x === undefined || y === undefined) {
    if (!/Infinity/.test(a)) return Number.NaN;
    return a === b ? 0 : Number(a);
  }
  const places = Math.max(...[x, y].map((text) => text.split(".")[1]?.length ?? 0));
  const scaled = (text: string) => {
    const [whole, fraction = ""] = text.split(".");
    return BigInt(whole + fraction.padEnd(places, "0"));
  };
  return Math.sign(Number(scaled(x) - scaled(y)));
}
