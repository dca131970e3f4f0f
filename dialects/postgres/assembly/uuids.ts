import { AS_TEXT, byteAt, digitAt, MINUS } from "./text";

/** The value of a hexadecimal digit in lower case. For other bytes it is so far below 0 that a pair with it is too. */
function hexAt(at: i32): i32 {
  if (digitAt(at) <= 9) return digitAt(at);
  const letter = byteAt(at) - 97;
  return letter >= 0 && letter < 6 ? letter + 10 : -256;
}

export function putUuid(start: i32, end: i32, at: i32): i32 {
  if (end - start !== 36) return AS_TEXT;
  let next = start;
  for (let place = 0; place < 16; place++, next += 2) {
    const followsDash = place >= 4 && place <= 10 && place % 2 === 0;
    if (followsDash && byteAt(next++) !== MINUS) return AS_TEXT;
    const byte = hexAt(next) * 16 + hexAt(next + 1);
    if (byte < 0) return AS_TEXT;
    store<u8>(at + place, byte);
  }
  return at + 16;
}
