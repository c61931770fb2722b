// The first word of an encoded value. Greater ones than these are records. Each is a constant of
// its own, so that a bundler can put the number in its place.

export const int = 1;
export const float = 2;
export const nil = 3;
export const bool = 4;
export const tuple = 7;
export const str = 9;
export const bytes = 10;
export const list = 11;
export const dict = 12;
export const set = 13;
export const range = 14;
export const bigint = 15;
export const ok = 64;
export const err = 65;
