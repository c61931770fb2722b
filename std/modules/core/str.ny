;; Strings. A position counts code points unless it is called an offset. Case and the character
;; classes know only ASCII.

use std.internal.ascii *
use std.internal.handles as handles

;; Searching

fn _position(str s, int offset) int { offset < 0 ? -1 : rt.str_index_of(s, offset) }

fn find(str s, str sub) int {
   "The position of the first `sub` in `s`, or -1."
   _position(s, rt.str_find(s, sub, 0))
}

fn find_from(str s, str sub, int start) int {
   "The position of the first `sub` at or after `start`, or -1."
   def int from = min(max(start, 0), rt.str_count(s))
   _position(s, rt.str_find(s, sub, rt.str_offset_of(s, from)))
}

fn find_last(str s, str sub) int {
   "The position of the last `sub` in `s`, or -1."
   _position(s, rt.str_find_last(s, sub))
}

fn str_contains(str s, str sub) bool {
   "Whether `sub` occurs in `s`."
   rt.str_find(s, sub, 0) >= 0
}

fn startswith(any s, any prefix) bool {
   "Whether `s` begins with `prefix`; false if either is no string."
   rt.is_str(s) && rt.is_str(prefix) && rt.str_matches_at(rt.as_str(s), 0, rt.as_str(prefix))
}

fn endswith(any s, any suffix) bool {
   "Whether `s` ends with `suffix`; false if either is no string."
   if !rt.is_str(s) || !rt.is_str(suffix) { return false }
   def str whole = rt.as_str(s)
   def str ending = rt.as_str(suffix)
   rt.str_matches_at(whole, whole.len - ending.len, ending)
}

;; Splitting and joining

@overloads(_split_at_byte)
fn split(str s, str sep) list {
   "The fields between the separators, empty ones too. An empty `sep` gives the code points."
   rt.str_split(s, sep)
}

@one_byte(sep)
fn _split_at_byte(str s, str sep) list { rt.str_split_at_byte(s, rt.str_byte(sep, 0)) }

fn split_words(str s) list {
   "The runs of text between whitespace."
   def list words = []
   mut int start = 0
   for offset in 0..s.len {
      if offset < s.len && !ascii_is_space(rt.str_byte(s, offset)) { continue }
      if offset > start { words.append(rt.str_span(s, start, offset)) }
      start = offset + 1
   }
   words
}

@overloads(_join_strings)
fn join(any items, str sep = "") str {
   "The text of each item of a list or tuple, with `sep` between."
   if !rt.is_list(items) && !rt.is_tuple(items) { rt.wrong_kind("join", "a list or tuple", items) }
   rt.str_join(items, sep)
}

fn _join_strings(list<str> items, str sep = "") str { rt.str_join_strings(items, sep) }

fn join_words(seq items, str sep = " ", int start = 0) str {
   "As `join`, from the item at `start`, leaving out those whose text is empty."
   def list words = []
   for item, index in items {
      if index < start { continue }
      def str word = to_str(item)
      if word != "" { words.append(word) }
   }
   rt.str_join_strings(words, sep)
}

;; Making new strings

fn strip(any s) str {
   "`s` without the whitespace at its ends; empty if `s` is no string."
   if !rt.is_str(s) { return "" }
   def str whole = rt.as_str(s)
   mut int start = 0
   mut int stop = whole.len
   while start < stop && ascii_is_space(rt.str_byte(whole, start)) { start += 1 }
   while start < stop && ascii_is_space(rt.str_byte(whole, stop - 1)) { stop -= 1 }
   rt.str_span(whole, start, stop)
}

fn upper(str s) str {
   "`s` with its ASCII letters in upper case."
   _with_case(s, true)
}

fn lower(str s) str {
   "`s` with its ASCII letters in lower case."
   _with_case(s, false)
}

fn _with_case(str s, bool capitals) str {
   def str changed = rt.str_allocate(s.len)
   for offset in range(s.len) {
      def int byte = rt.str_byte(s, offset)
      def int cased = capitals ? ascii_upper_byte(byte) : ascii_lower_byte(byte)
      rt.poke8(rt.str_data(changed) + offset, cased)
   }
   changed
}

fn str_replace(str s, str old, str new) str {
   "`s` with every `old` replaced by `new`, from the left. An empty `old` changes nothing."
   mut int found = old == "" ? -1 : rt.str_find(s, old, 0)
   if found < 0 { return s }
   def rt.Text replaced = rt.text_new()
   mut int copied = 0
   while found >= 0 {
      rt.text_span(replaced, s, copied, found)
      rt.text_str(replaced, new)
      copied = found + old.len
      found = rt.str_find(s, old, copied)
   }
   rt.text_span(replaced, s, copied, s.len)
   rt.text_finish(replaced)
}

fn repeat(str s, int n) str {
   "`s`, `n` times over."
   s * n
}

fn pad_start(str s, int width, str pad = " ") str {
   "`s` after as much of `pad`, repeated, as brings it to `width` code points."
   _padding(s, width, pad) + s
}

fn pad_end(str s, int width, str pad = " ") str {
   "`s` before as much of `pad`, repeated, as brings it to `width` code points."
   s + _padding(s, width, pad)
}

fn _padding(str s, int width, str pad) str {
   if width <= rt.str_count(s) || pad == "" { return "" }
   def int missing = width - rt.str_count(s)
   def int unit = rt.str_count(pad)
   pad * (missing / unit) + rt.str_span(pad, 0, rt.str_offset_of(pad, missing % unit))
}

fn str_add(str a, str b) str {
   "`a + b`."
   a + b
}

fn str_slice(str s, any start, any stop, any step = 1) str {
   "`s[start:stop:step]`."
   rt.str_slice(s, start, stop, step)
}

fn utf8_slice(str s, any start, any stop, any step = 1) str {
   "The same as `str_slice`."
   rt.str_slice(s, start, stop, step)
}

;; Numbers

fn atoi(any s) int {
   "The decimal integer that `s` starts with, or 0."
   parse_int(s, 10)
}

fn parse_int(any s, int base = 10) int {
   "The integer that `s` starts with: a sign, then digits of a base from 2 to 36. Otherwise 0."
   if !rt.is_str(s) || base < 2 || base > 36 { return 0 }
   def str digits = rt.as_str(s)
   def bool negative = rt.str_matches_at(digits, 0, "-")
   def int start = negative || rt.str_matches_at(digits, 0, "+") ? 1 : 0
   mut int value = 0
   for offset in range(start, digits.len) {
      def int digit = _digit_value(rt.str_byte(digits, offset))
      if digit >= base { break }
      value = value * base + digit
   }
   negative ? -value : value
}

;; Letters count from 10. What is no digit in any base is 36.
fn _digit_value(int code) int {
   if ascii_is_digit(code) { return code - 0x30 }
   ascii_is_alpha(code) ? ascii_lower_byte(code) - 0x61 + 10 : 36
}

fn atof(any s) f64 {
   "The float that `s` starts with, correctly rounded, or 0. Also reads `inf` and `nan`."
   rt.is_str(s) ? rt.parse_float(rt.as_str(s), 0) : 0.0
}

fn to_hex(int n, int width = 0) str {
   "The 64 bits of `n` in lower-case hexadecimal, with zeros in front up to `width`."
   def rt.Text digits = rt.text_new()
   rt.text_radix(digits, n, 16)
   pad_start(rt.text_finish(digits), width, "0")
}

fn to_fixed(f64 x, int digits = 2) str {
   "`x` rounded to that many decimals, all of them written."
   def rt.Text text = rt.text_new()
   rt.text_fixed(text, x, max(digits, 0))
   rt.text_finish(text)
}

fn hex_val(int code) int {
   "The value of the hexadecimal digit with that character code, or 0."
   ascii_is_hex_digit(code) ? _digit_value(code) : 0
}

;; Code points and bytes

fn chr(int code) str {
   "The string of one code point; empty if `code` is outside 0..0x10FFFF."
   rt.str_from_code(code)
}

fn ord(str s) int {
   "The first code point of `s`, or 0 if it is empty."
   s.len == 0 ? 0 : rt.str_code_at(s, 0)
}

fn ord_at(str s, int i = 0) int {
   "The code point at position `i`, or 0 if there is none."
   def int size = rt.str_count(s)
   def int at = i < 0 ? i + size : i
   rt.less_unsigned(at, size) ? rt.str_code_at(s, rt.str_offset_of(s, at)) : 0
}

@inline
fn byte_at(str s, int i = 0, int default = 0) int {
   "The byte at offset `i`, or `default` if there is none."
   rt.less_unsigned(i, s.len) ? rt.str_byte(s, i) : _byte_from_end(s, i, default)
}

@cold
fn _byte_from_end(str s, int i, int default) int {
   i < 0 && i + s.len >= 0 ? rt.str_byte(s, i + s.len) : default
}

fn utf8_len(str s) int {
   "The number of code points. A byte that is not valid UTF-8 counts as one."
   rt.str_count(s)
}

fn utf8_valid(str s) bool {
   "Whether `s` is valid UTF-8."
   rt.str_is_valid(s)
}

;; Builders

fn Builder(int capacity = 64) handles.builder {
   "An empty text buffer. It grows as needed, whatever the `capacity`."
   handles.builder(rt.text_new())
}

@overloads(_builder_append_str)
fn builder_append(handles.builder b, any x) handles.builder {
   "Adds the text of `x`, and returns the builder."
   _builder_append_str(b, to_str(x))
}

fn _builder_append_str(handles.builder b, str x) handles.builder {
   rt.text_str(b._buffer, x)
   b
}

fn builder_append_byte(handles.builder b, int byte) handles.builder {
   "Adds one raw byte, and returns the builder."
   rt.text_byte(b._buffer, byte & 0xff)
   b
}

fn builder_to_str(handles.builder b) str {
   "The text so far. The builder stays usable."
   rt.text_copy(b._buffer)
}

fn builder_free(handles.builder b) int {
   "Returns 0. A builder is collected like any value, so this call is optional."
   0
}
