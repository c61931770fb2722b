;; Reads JSON. The containers that are open are on a list, not on the call stack, so they may nest
;; to any depth.

use std.internal.documents as documents

def int _QUOTE = 0x22
def int _COMMA = 0x2c
def int _COLON = 0x3a
def int _OPEN_ARRAY = 0x5b
def int _BACKSLASH = 0x5c
def int _CLOSE_ARRAY = 0x5d
def int _OPEN_OBJECT = 0x7b
def int _CLOSE_OBJECT = 0x7d
def int _REPLACEMENT_CHARACTER = 0xfffd
;; This many digits always fit an int.
def int _SHORT_INTEGER = 18

;; Once there is a `problem`, `at` stays where it was found and values mean nothing.
struct Reader { str text, int at = 0, ?str problem = nil }

@cold
fn _fail(Reader r, str problem) { r.problem = r.problem ?? problem + _lookalike(r) }

;; What a word processor puts for a character of JSON, and the eye takes for that.
fn _lookalike(Reader r) str {
   def int code = r.at < r.text.len ? rt.str_code_at(r.text, r.at) : 0
   if code == 0xa0 || code == 0x202f { return ", found a non-breaking space" }
   code >= 0x2018 && code <= 0x201f ? ", found a smart quote" : ""
}

@inline
fn _peek(Reader r) int { documents.byte_at(r.text, r.at) }

@inline
fn _take(Reader r, int byte) bool {
   if _peek(r) != byte { return false }
   r.at += 1
   true
}

fn _take_word(Reader r, str word) bool {
   if !rt.str_matches_at(r.text, r.at, word) { return false }
   r.at += word.len
   true
}

fn _skip_space(Reader r) {
   def str text = r.text
   mut int at = r.at
   while at < text.len ++at {
      def int byte = rt.str_byte(text, at)
      if byte > 0x20 || (byte != 0x20 && byte != 0x0a && byte != 0x0d && byte != 0x09) { break }
   }
   r.at = at
}

fn _take_token(Reader r, int byte) bool {
   _skip_space(r)
   _take(r, byte)
}

;; Containers

fn read_document(Reader r) any {
   r.at = documents.foreign_offset(r.text)
   if r.at >= 0 {
      r.problem = documents.foreign_encoding(r.text)
      return nil
   }
   r.at = documents.start_of(r.text)
   ;; Each array that is open, and each object followed by the key whose value is being read.
   def list open = []
   mut any value = _read_leaf(r, open)
   while open.len > 0 && r.problem == nil {
      def bool in_array = is_list(open[-1])
      def bool has_more = in_array ? _add_item(r, open, value) : _add_member(r, open, value)
      if r.problem == nil { value = has_more ? _read_leaf(r, open) : open.pop() }
   }
   if r.problem != nil { return nil }
   _skip_space(r)
   if r.at == r.text.len { return value }
   _fail(r, "unexpected text after the value")
   nil
}

;; Opens containers until it has read a value that holds no other.
fn _read_leaf(Reader r, list open) any {
   while r.problem == nil {
      if _take_token(r, _OPEN_ARRAY) {
         if _take_token(r, _CLOSE_ARRAY) { return [] }
         open.append([])
      } elif _take(r, _OPEN_OBJECT) {
         if _take_token(r, _CLOSE_OBJECT) { return dict(0) }
         open.append(dict()).append(_read_key(r))
      } else {
         return _read_scalar(r)
      }
   }
   nil
}

;; This and `_add_member` tell whether another value follows.
fn _add_item(Reader r, list open, any value) bool {
   rt.as_list(open[-1]).append(value)
   if _take_token(r, _COMMA) { return true }
   if !_take(r, _CLOSE_ARRAY) { _fail(r, "expected `,` or `]`") }
   false
}

fn _add_member(Reader r, list open, any value) bool {
   def str key = open.pop()
   rt.as_dict(open[-1])[key] = value
   if _take_token(r, _COMMA) {
      open.append(_read_key(r))
      return true
   }
   if !_take(r, _CLOSE_OBJECT) { _fail(r, "expected `,` or `}`") }
   false
}

fn _read_key(Reader r) str {
   if !_take_token(r, _QUOTE) {
      _fail(r, "expected a string as the key")
      return ""
   }
   def str key = _read_string(r)
   if r.problem == nil && !_take_token(r, _COLON) { _fail(r, "expected `:`") }
   key
}

;; Scalars

fn _read_scalar(Reader r) any {
   if _take(r, _QUOTE) { return _read_string(r) }
   if _peek(r) == rt.CHAR_MINUS || rt.is_decimal_digit(_peek(r)) { return _read_number(r) }
   if _take_word(r, "true") { return true }
   if _take_word(r, "false") { return false }
   if !_take_word(r, "null") { _fail(r, "expected a value") }
   nil
}

;; Gives their value, which wraps if there are many.
fn _read_digits(Reader r) int {
   def str text = r.text
   mut int at = r.at
   mut int value = 0
   while rt.is_decimal_digit(documents.byte_at(text, at)) ++at {
      value = value * 10 + rt.str_byte(text, at) - rt.CHAR_ZERO
   }
   if at == r.at { _fail(r, "expected a digit") }
   r.at = at
   value
}

fn _read_number(Reader r) any {
   def int start = r.at
   def bool negative = _take(r, rt.CHAR_MINUS)
   def int digits_start = r.at
   def int whole = _take(r, rt.CHAR_ZERO) ? 0 : _read_digits(r)
   def int whole_end = r.at
   if r.problem == nil && _take(r, rt.CHAR_POINT) { _read_digits(r) }
   if r.problem == nil && (_peek(r) | rt.LOWER_CASE_BIT) == rt.CHAR_E {
      r.at += 1
      if !_take(r, rt.CHAR_MINUS) { _take(r, rt.CHAR_PLUS) }
      _read_digits(r)
   }
   if r.at > whole_end { return rt.parse_float(r.text, start) }
   if whole_end - digits_start <= _SHORT_INTEGER { return negative ? -whole : whole }
   rt.bigint_literal(rt.str_span(r.text, start, whole_end))
}

;; Moves over the bytes of a string that stand for themselves.
fn _skip_plain(Reader r) {
   def str text = r.text
   mut int at = r.at
   while at < text.len ++at {
      def int byte = rt.str_byte(text, at)
      if byte < 0x20 || byte == _QUOTE || byte == _BACKSLASH { break }
   }
   r.at = at
}

;; The opening quote has been taken.
fn _read_string(Reader r) str {
   def int start = r.at
   _skip_plain(r)
   _take(r, _QUOTE) ? rt.str_span(r.text, start, r.at - 1) : _read_escaped_string(r, start)
}

@noinline
fn _read_escaped_string(Reader r, int start) str {
   def rt.Text content = rt.text_new()
   rt.text_span(content, r.text, start, r.at)
   while _take(r, _BACKSLASH) {
      def int code = _read_escape(r)
      if code < 0 {
         _fail(r, "invalid escape")
         return ""
      }
      rt.text_code(content, code)
      def int plain = r.at
      _skip_plain(r)
      rt.text_span(content, r.text, plain, r.at)
   }
   if !_take(r, _QUOTE) {
      _fail(r, _peek(r) < 0 ? "unterminated string" : "control character in a string")
   }
   rt.text_finish(content)
}

;; The code point of the escape after a backslash, or -1.
fn _read_escape(Reader r) int {
   if !_take_word(r, "u") {
      def int which = _peek(r) < 0 ? -1 : rt.str_find("\"\\/bfnrt", rt.str_from_byte(_peek(r)), 0)
      if which < 0 { return -1 }
      r.at += 1
      return rt.str_byte("\"\\/\b\f\n\r\t", which)
   }
   def int unit = _read_unit(r)
   if unit < 0xd800 || unit > 0xdfff { return unit }
   def int after = r.at
   def int low = unit < 0xdc00 && _take_word(r, "\\u") ? _read_unit(r) : -1
   if low >= 0xdc00 && low <= 0xdfff { return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00) }
   r.at = after
   _REPLACEMENT_CHARACTER
}

;; Four hexadecimal digits, or -1.
fn _read_unit(Reader r) int {
   mut int unit = 0
   for _ in range(4) {
      if !_peek(r).ascii_is_hex_digit() { return -1 }
      unit = unit * 16 + rt.digit_value(_peek(r))
      r.at += 1
   }
   unit
}
