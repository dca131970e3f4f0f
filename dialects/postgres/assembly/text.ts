/** What a `put` function returns for a value that must go as text, for the server to parse or refuse. */
export const AS_TEXT: i32 = -1;

export const MINUS: i32 = 45;
export const POINT: i32 = 46;

export function byteAt(at: i32): i32 {
  return i32(load<u8>(at));
}

/** The value of a digit. Any other byte gives more than 9. */
export function digitAt(at: i32): i32 {
  return byteAt(at) ^ 48;
}
