;; The encodings of RFC 4648, from string to string. Encoders pad with `=`. Decoders need no
;; padding, and skip what is not in their alphabet.

use std.internal.base_n as base_n
use std.internal.binary as binary

fn encode64(any s) str {
   "The bytes of `s` in Base64."
   base_n.encode(binary.raw_text(s), base_n.BASE64)
}

fn decode64(str s) str {
   "The reverse of `encode64`."
   binary.raw_text(base_n.decode(s, base_n.BASE64))
}

fn encode64_url(any s) str {
   "The bytes of `s` in Base64 with `-` and `_`."
   base_n.encode(binary.raw_text(s), base_n.BASE64_URL)
}

fn decode64_url(str s) str {
   "The reverse of `encode64_url`."
   binary.raw_text(base_n.decode(s, base_n.BASE64_URL))
}

fn encode32(any s) str {
   "The bytes of `s` in Base32."
   base_n.encode(binary.raw_text(s), base_n.BASE32)
}

fn decode32(str s) str {
   "The reverse of `encode32`."
   binary.raw_text(base_n.decode(s, base_n.BASE32))
}

fn encode16(any s) str {
   "The bytes of `s` in upper-case hexadecimal."
   base_n.encode(binary.raw_text(s), base_n.BASE16)
}

fn decode16(str s) str {
   "The reverse of `encode16`."
   binary.raw_text(base_n.decode(s, base_n.BASE16))
}
