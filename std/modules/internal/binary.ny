;; Conversions between strings, bytes, byte lists and big integers. Numbers are big-endian.

use std.core.str as text

fn byte_list(any x) list {
   "The bytes as a list of ints. Of a bigint, those of its magnitude, big-endian."
   if rt.is_list(x) { return rt.as_list(x) }
   if rt.is_bigint(x) { return magnitude_bytes(rt.as_bigint(x), 1) }
   def str data = raw_text(x)
   def list all = list(data.len)
   for offset in range(data.len) { all.append(rt.str_byte(data, offset)) }
   all
}

;; The bytes of a string, of bytes or of a byte list, as a string.
fn raw_text(any x) str {
   if rt.is_str(x) { return rt.as_str(x) }
   if rt.is_bytes(x) {
      def bytes raw = rt.as_bytes(x)
      return rt.str_from_memory(rt.bytes_data(raw), raw.len)
   }
   if !rt.is_list(x) { rt.wrong_kind("a byte conversion", "a string, bytes, or list", x) }
   def list<int> all = x
   def rt.Text data = rt.text_new()
   for byte in all { rt.text_byte(data, byte & 0xff) }
   rt.text_finish(data)
}

;; The shortest form that has at least `length` bytes.
fn magnitude_bytes(bigint n, int length) list {
   def int size = (rt.bigint_bit_length(n) + 7) / 8
   def list all = [0] * (length - size)
   for position in range(size - 1, -1, -1) { all.append(rt.bigint_byte(n, position)) }
   all
}

fn from_hex(str digits) list {
   "The byte list that hexadecimal digits spell. An odd count is padded on the left, and any other
   character counts as 0."
   def list all = list((digits.len + 1) / 2)
   mut int high = 0
   for offset in range(digits.len) {
      def int digit = text.hex_val(rt.str_byte(digits, offset))
      if (digits.len - offset) % 2 == 0 { high = digit } else { all.append(high * 16 + digit) }
   }
   all
}

fn to_bigint(any x) bigint {
   "A byte list, string or bytes as an unsigned big-endian number. A number is converted."
   if rt.is_float(x) { return rt.bigint_keep(rt.bigint_from_float(rt.as_float(x))) }
   if rt.is_integer(x) { return rt.bigint_keep(rt.expect_bigint(x, "bigint")) }
   def str data = raw_text(x)
   rt.bigint_keep(rt.bigint_from_bytes(rt.str_data(data), data.len))
}
