// Each function writes a number at an address, high byte first, and returns the address after it.

export function put16(at: i32, value: i32): i32 {
  store<u16>(at, bswap<u16>(u16(value)));
  return at + 2;
}

export function put32(at: i32, value: i32): i32 {
  store<i32>(at, bswap<i32>(value));
  return at + 4;
}

export function put64(at: i32, value: i64): i32 {
  return put32(put32(at, i32(value >> 32)), i32(value));
}
