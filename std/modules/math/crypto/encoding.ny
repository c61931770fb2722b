;; Reversible encodings of text and bytes.

use std.math.crypto.encoding.base *
use std.math.crypto.encoding.encoding *
use std.math.crypto.encoding.bytes *
use std.internal.binary as binary

fn text_to_hex(str s) str {
   "The bytes of `s` in lower-case hexadecimal."
   hex_encode(s)
}

fn hex_to_text(str s) str {
   "The reverse of `text_to_hex`."
   binary.raw_text(hex_decode(s))
}

fn rot13(str s) str {
   "`s` with each ASCII letter moved 13 places round the alphabet."
   binary.raw_text(s.to_bytes.map(_rotated))
}

fn _rotated(int code) int {
   if !code.ascii_is_alpha() { return code }
   code.ascii_lower() < "n".ord() ? code + 13 : code - 13
}
