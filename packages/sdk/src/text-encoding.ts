const MARKS: [bytes: string, encoding: string][] = [
  ["\xff\xfe\0\0", "utf-32"],
  ["\0\0\xfe\xff", "utf-32"],
  ["\xef\xbb\xbf", "utf-8"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
];

/**
 * The encoding that a text's first four bytes show, and the length of its byte-order mark. UTF-16 without a mark is
 * known by the zero bytes in its first two characters.
 */
export function encodingOfStart(bytes: Buffer): { encoding?: string; markBytes: number } {
  const start = bytes.toString("latin1", 0, 4);
  const [mark, encoding] = MARKS.find(([each]) => start.startsWith(each)) ?? [];
  if (mark) return { encoding, markBytes: mark.length };
  if (/^([^\0]\0){2}/.test(start)) return { encoding: "utf-16le", markBytes: 0 };
  return { encoding: /^(\0[^\0]){2}/.test(start) ? "utf-16be" : undefined, markBytes: 0 };
}
