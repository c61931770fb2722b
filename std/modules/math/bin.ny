;; Binary data: packed integers, bits and byte lists. "Data" is a string or bytes, `i` is an offset
;; in bytes, and a byte list is a list of ints from 0 to 255. Bit 0 is the lowest.

use std.math.nt (bytes_to_long, long_to_bytes)
use std.internal.base_n as base_n
use std.internal.binary as binary
use std.internal.bits as bit_ops

;; Packed integers

fn _byte(any data, int at) int {
   if rt.is_str(data) { return rt.str_byte(rt.as_str(data), at) }
   def int byte = data[at]
   byte & 0xff
}

fn _unpack(any data, int i, int size, bool big_endian) int {
   if i < 0 || i > len(data) - size {
      panic(f"read of {size} bytes out of range: offset={i}, size={len(data)}")
   }
   mut int value = 0
   for step in range(size) {
      value = (value << 8) | _byte(data, big_endian ? i + step : i + size - 1 - step)
   }
   value
}

fn _pack(int n, int size, bool big_endian) str {
   def rt.Text packed = rt.text_new()
   for step in range(size) {
      rt.text_byte(packed, (n >> (8 * (big_endian ? size - 1 - step : step))) & 0xff)
   }
   rt.text_finish(packed)
}

@method(str, bytes)
fn u8(any data, int i = 0) int {
   "The byte at `i`. Like every read here, it panics past the end."
   _unpack(data, i, 1, false)
}

@method(str, bytes, name = le16)
fn u16le(any data, int i = 0) int {
   "The little-endian 16 bits at `i`."
   _unpack(data, i, 2, false)
}

@method(str, bytes, name = be16)
fn u16be(any data, int i = 0) int {
   "The big-endian 16 bits at `i`."
   _unpack(data, i, 2, true)
}

@method(str, bytes, list, name = le32)
fn u32le(any data, int i = 0) int {
   "The little-endian 32 bits at `i`."
   _unpack(data, i, 4, false)
}

@method(str, bytes, list, name = be32)
fn u32be(any data, int i = 0) int {
   "The big-endian 32 bits at `i`."
   _unpack(data, i, 4, true)
}

@method(str, bytes, list, name = le64)
fn u64le(any data, int i = 0) int {
   "The little-endian 64 bits at `i`."
   _unpack(data, i, 8, false)
}

@method(str, bytes, list, name = be64)
fn u64be(any data, int i = 0) int {
   "The big-endian 64 bits at `i`."
   _unpack(data, i, 8, true)
}

fn f32le(any data, int i = 0) f64 {
   "The little-endian 32-bit float at `i`."
   rt.f32_from_bits(u32le(data, i))
}

fn unpack_le32(any xs, int i = 0) int {
   "The little-endian 32 bits at `i` of a byte list."
   u32le(xs, i)
}

fn unpack_be32(any xs, int i = 0) int {
   "The big-endian 32 bits at `i` of a byte list."
   u32be(xs, i)
}

fn unpack_le64(any xs, int i = 0) int {
   "The little-endian 64 bits at `i` of a byte list."
   u64le(xs, i)
}

fn unpack_be64(any xs, int i = 0) int {
   "The big-endian 64 bits at `i` of a byte list."
   u64be(xs, i)
}

fn p16le(int n) str {
   "The low 2 bytes of `n`, little-endian, as a string."
   _pack(n, 2, false)
}

fn p16be(int n) str {
   "The low 2 bytes of `n`, big-endian, as a string."
   _pack(n, 2, true)
}

fn p32le(int n) str {
   "The low 4 bytes of `n`, little-endian, as a string."
   _pack(n, 4, false)
}

fn p32be(int n) str {
   "The low 4 bytes of `n`, big-endian, as a string."
   _pack(n, 4, true)
}

fn p64le(int n) str {
   "The low 8 bytes of `n`, little-endian, as a string."
   _pack(n, 8, false)
}

fn p64be(int n) str {
   "The low 8 bytes of `n`, big-endian, as a string."
   _pack(n, 8, true)
}

;; Bits

@method(int)
fn swap16(int n) int {
   "The low 2 bytes of `n` in reverse order."
   bit_ops.bswap(n, 16)
}

@method(int)
fn swap32(int n) int {
   "The low 4 bytes of `n` in reverse order."
   bit_ops.bswap(n, 32)
}

@method(int)
fn swap64(int n) int {
   "The low 8 bytes of `n` in reverse order."
   bit_ops.bswap(n, 64)
}

@method(int, name = bit)
fn get_bit(int x, int n) int {
   "Bit `n` of `x`: 0 or 1."
   (x >> n) & 1
}

@method(int)
fn set_bit(int x, int n) int {
   "`x` with bit `n` set."
   x | (1 << n)
}

@method(int)
fn clear_bit(int x, int n) int {
   "`x` with bit `n` cleared."
   x & ~(1 << n)
}

@method(int)
fn toggle_bit(int x, int n) int {
   "`x` with bit `n` flipped."
   x ^^ (1 << n)
}

@method(int)
fn bit_count(int x) int {
   "The number of ones among the 64 bits."
   rt.count_ones(x)
}

@method(int)
fn trailing_zeros(int x) int {
   "The number of zeros below the lowest one; 0 for zero."
   x == 0 ? 0 : rt.trailing_zeros(x)
}

fn _width(int bits) int {
   if bits < 1 || bits > 64 { panic(f"the number of bits must be from 1 to 64, got {bits}") }
   bits
}

@method(int)
fn leading_zeros(int x, int bits = 32) int {
   "The number of zeros above the highest one, within the low `bits` bits."
   bit_ops.ctlz(x, _width(bits))
}

@method(int)
fn rotl(int x, int n, int bits = 32) int {
   "The low `bits` bits of `x`, rotated left by `n`."
   bit_ops.fshl(x, x, n % _width(bits) + bits, bits)
}

@method(int)
fn rotr(int x, int n, int bits = 32) int {
   "The low `bits` bits of `x`, rotated right by `n`."
   bit_ops.fshr(x, x, n % _width(bits) + bits, bits)
}

@method(int)
fn rol(int x, int n, int bits = 32) int {
   "The same as `rotl`."
   rotl(x, n, bits)
}

@method(int)
fn ror(int x, int n, int bits = 32) int {
   "The same as `rotr`."
   rotr(x, n, bits)
}

fn bit_reverse(int x, int bits = 32) int {
   "The low `bits` bits of `x` in reverse order."
   bit_ops.bitreverse(x, _width(bits))
}

fn _mask(int width) int { width <= 0 ? 0 : bit_ops.low_bits(-1, min(width, 64)) }

@method(int)
fn extract_bits(int x, int start, int width) int {
   "The `width` bits of `x` from bit `start` up."
   rt.shift_right_unsigned(x, start) & _mask(width)
}

@method(int)
fn insert_bits(int x, int value, int start, int width) int {
   "`x` with the `width` bits from bit `start` up replaced by those of `value`."
   def int field = _mask(width) << start
   (x & ~field) | ((value << start) & field)
}

;; Byte lists

@method(str, name = bytes)
fn str_to_bytes(any s) list {
   "The bytes of a string."
   binary.byte_list(s)
}

fn bytes_to_list(any data) list {
   "The bytes of a string or bytes."
   binary.byte_list(data)
}

@method(int, name = bytes)
fn _bytes_of_int(int n) list {
   "The same as `long_to_bytes`."
   long_to_bytes(n)
}

@method(list, bytes, name = text)
fn bytes_to_str(any xs) str {
   "The string that has exactly these bytes."
   binary.raw_text(xs)
}

@method(list, str, bytes, name = hex)
fn bytes_to_hex(any xs) str {
   "Two lower-case hexadecimal digits for each byte."
   def str data = binary.raw_text(xs)
   def rt.Text digits = rt.text_new()
   for offset in range(data.len) {
      def int byte = rt.str_byte(data, offset)
      rt.text_radix(digits, byte >> 4, 16)
      rt.text_radix(digits, byte & 15, 16)
   }
   rt.text_finish(digits)
}

fn hex_to_bytes(str s) list {
   "The same as `s.unhex`."
   binary.from_hex(s)
}

@method(list, str, bytes, name = base64)
fn bytes_to_base64(any xs) str {
   "The Base64 text of the bytes, padded with `=`."
   base_n.encode(binary.raw_text(xs), base_n.BASE64)
}

@method(str, name = base64_decode)
fn base64_to_bytes(str s) list {
   "The bytes of Base64 text. Padding is optional, and other characters are skipped."
   base_n.decode(s, base_n.BASE64)
}

@method(list, name = xor)
fn bytes_xor(any a, any b) list {
   "The exclusive or of each pair of bytes, as long as the shorter."
   def list<int> left = binary.byte_list(a)
   def list<int> right = binary.byte_list(b)
   def list mixed = []
   for at in range(min(left.len, right.len)) { mixed.append(left[at] ^^ right[at]) }
   mixed
}

@method(list, name = concat)
fn bytes_concat(any a, any b) list {
   "The bytes of `a`, then those of `b`."
   binary.byte_list(a) + binary.byte_list(b)
}

@method(list, name = repeat)
fn bytes_repeat(any xs, int n) list {
   "The bytes, `n` times over."
   binary.byte_list(xs) * n
}

@method(list, name = rev)
fn bytes_reverse(any xs) list {
   "The bytes from last to first."
   binary.byte_list(xs)[::-1]
}

@method(list, name = trim0)
fn _trim_zeros(list xs) list {
   "The bytes without their leading zeros. The last byte always stays."
   mut int start = 0
   while start < xs.len - 1 && xs[start] == 0 { start += 1 }
   xs[start:]
}

fn zero_list(int n) list {
   "A byte list of `n` zeros."
   [0] * n
}

fn hex_normalize(str s) str {
   "`s` without its whitespace and without any `0x` or `0X`."
   join(s.split_words()).replace("0x", "").replace("0X", "")
}

fn hex_is_valid(str s, bool even = true) bool {
   "Whether `s`, once normalized, is one or more hexadecimal digits: an even number if `even`."
   def str digits = hex_normalize(s)
   for offset in range(digits.len) {
      if !digits.byte_at(offset).ascii_is_hex_digit() { return false }
   }
   digits != "" && (!even || digits.len % 2 == 0)
}

fn pkcs7_pad(any xs, int block = 16) list {
   "The bytes with PKCS #7 padding, up to the next multiple of `block`."
   if block < 1 || block > 255 { panic(f"the block size must be from 1 to 255, got {block}") }
   def list data = binary.byte_list(xs)
   def int missing = block - data.len % block
   data + [missing] * missing
}

fn pkcs7_unpad(any xs) list {
   "Drops as many bytes as the last one says, unless there are too few."
   def list data = binary.byte_list(xs)
   def int padding = data.get(-1, 0)
   padding < 1 || padding > data.len ? data : data[:data.len - padding]
}
