;; Digests and checksums. `data` is a string, bytes or a byte list. `start` and `count` select bytes
;; of it, and a `count` of 0 means the rest. MD5 and SHA-1 are broken for security.

use std.internal.binary as binary
use std.internal.digests.md5 as md5_algorithm
use std.internal.digests.sha1 as sha1_algorithm
use std.internal.digests.sha256 as sha256_algorithm
use std.internal.digests.sha512 as sha512_algorithm
use std.math.bin as bin

;; MD5 and SHA-256 both work on blocks of this many bytes.
def int _HMAC_BLOCK = 64

fn _selected(any data, int start, int count) str {
   def str whole = binary.raw_text(data)
   if start <= 0 && count <= 0 { return whole }
   def int from = min(max(start, 0), whole.len)
   rt.str_span(whole, from, count > 0 ? from + min(count, whole.len - from) : whole.len)
}

@method(str, bytes, list)
fn md5(any data, int start = 0, int count = 0) str {
   "The MD5 digest, in hexadecimal."
   bin.bytes_to_hex(md5_algorithm.digest(_selected(data, start, count)))
}

fn md5_bytes(any data) list {
   "The MD5 digest, as a byte list."
   md5_algorithm.digest(binary.raw_text(data))
}

@method(str, bytes, list)
fn sha1(any data, int start = 0, int count = 0) str {
   "The SHA-1 digest, in hexadecimal."
   bin.bytes_to_hex(sha1_algorithm.digest(_selected(data, start, count)))
}

@method(str, bytes, list)
fn sha256(any data) list {
   "The SHA-256 digest, as a byte list."
   sha256_algorithm.digest(binary.raw_text(data))
}

fn sha256_bytes(any data) list {
   "The same as `sha256`."
   sha256(data)
}

@method(str, bytes, list)
fn sha256_hex(any data) str {
   "The SHA-256 digest, in hexadecimal."
   bin.bytes_to_hex(sha256(data))
}

@method(str, bytes, list)
fn sha512(any data, int start = 0, int count = 0) str {
   "The SHA-512 digest, in hexadecimal."
   bin.bytes_to_hex(sha512_algorithm.digest(_selected(data, start, count)))
}

fn _hmac(fnptr digest, any key, any data) list {
   def list given = binary.byte_list(key)
   def list short = given.len > _HMAC_BLOCK ? digest(given) : given
   def list block = short + [0] * (_HMAC_BLOCK - short.len)
   def list inner = digest(bin.bytes_xor(block, [0x36] * _HMAC_BLOCK) + binary.byte_list(data))
   digest(bin.bytes_xor(block, [0x5c] * _HMAC_BLOCK) + inner)
}

fn sha256_hmac(any key, any data) list {
   "The HMAC of RFC 2104 with SHA-256, as a byte list."
   _hmac(sha256, key, data)
}

fn md5_hmac(any key, any data) str {
   "The HMAC of RFC 2104 with MD5, in hexadecimal."
   bin.bytes_to_hex(_hmac(md5_bytes, key, data))
}

fn crc32(any data, int start = 0, int count = 0) int {
   "The 32-bit CRC of zlib."
   def str part = _selected(data, start, count)
   mut u32 crc = 0xffff_ffff
   for offset in range(part.len) {
      crc = crc ^^ rt.str_byte(part, offset)
      for _ in range(8) { crc = (crc >> 1) ^^ ((crc & 1) * 0xedb8_8320) }
   }
   ~crc
}

fn adler32(any data, int start = 0, int count = 0) int {
   "The Adler-32 checksum."
   def str part = _selected(data, start, count)
   mut int low = 1
   mut int high = 0
   for offset in range(part.len) {
      low = (low + rt.str_byte(part, offset)) % 65521
      high = (high + low) % 65521
   }
   (high << 16) | low
}

fn fnv1a(any data, int start = 0, int count = 0) int {
   "The 32-bit FNV-1a hash."
   def str part = _selected(data, start, count)
   mut u32 state = 0x811c_9dc5
   for offset in range(part.len) { state = (state ^^ rt.str_byte(part, offset)) * 0x0100_0193 }
   state
}
