;; Reads JSON. A function that fails leaves `at` where the trouble is.

use std.internal.integers as integers

;; Nesting beyond this is refused, so that no text can overflow the stack.
def int DEEPEST = 500
def int _REPLACEMENT_CHARACTER = 0xfffd

struct Reader { str text, int at }

;; The next byte, or -1 at the end.
@inline
fn _peek(Reader r) int { r.text.byte_at(r.at, -1) }

fn _take(Reader r, str word) bool {
   if !rt.str_matches_at(r.text, r.at, word) { return false }
   r.at += word.len
   true
}

fn _skip_space(Reader r) {
   while _peek(r) == 0x20 || _peek(r) == 0x0a || _peek(r) == 0x0d || _peek(r) == 0x09 { r.at += 1 }
}

fn _take_token(Reader r, str word) bool {
   _skip_space(r)
   _take(r, word)
}

fn _take_digits(Reader r) bool {
   def int start = r.at
   while _peek(r).ascii_is_digit() { r.at += 1 }
   r.at > start
}

fn read_document(Reader r) Result {
   def any value = _read_value(r, 0)?
   _skip_space(r)
   r.at == r.text.len ? ok(value) : err("unexpected text after the value")
}

fn _read_value(Reader r, int depth) Result {
   if _take_token(r, '"') { return _read_string(r) }
   if _peek(r) == "-".ord() || _peek(r).ascii_is_digit() { return _read_number(r) }
   if _take(r, "true") { return ok(true) }
   if _take(r, "false") { return ok(false) }
   if _take(r, "null") { return ok(nil) }
   if depth == DEEPEST { return err("nested too deeply") }
   if _take(r, "[") { return _read_array(r, depth + 1) }
   if _take(r, "{") { return _read_object(r, depth + 1) }
   err("expected a value")
}

fn _read_array(Reader r, int depth) Result {
   def list array = []
   while !_take_token(r, "]") {
      if array.len > 0 && !_take(r, ",") { return err("expected `,` or `]`") }
      array.append(_read_value(r, depth)?)
   }
   ok(array)
}

fn _read_object(Reader r, int depth) Result {
   def dict object = {}
   while !_take_token(r, "}") {
      if object.len > 0 && !_take(r, ",") { return err("expected `,` or `}`") }
      if !_take_token(r, '"') { return err("expected a string as the key") }
      def any key = _read_string(r)?
      if !_take_token(r, ":") { return err("expected `:`") }
      object[key] = _read_value(r, depth)?
   }
   ok(object)
}

fn _read_number(Reader r) Result {
   def int start = r.at
   _take(r, "-")
   if !_take(r, "0") && !_take_digits(r) { return err("expected a digit") }
   def int whole_end = r.at
   if _take(r, ".") && !_take_digits(r) { return err("expected a digit after the point") }
   if _take(r, "e") || _take(r, "E") {
      if !_take(r, "-") { _take(r, "+") }
      if !_take_digits(r) { return err("expected a digit in the exponent") }
   }
   def str written = rt.str_span(r.text, start, r.at)
   if r.at > whole_end { return ok(written.atof()) }
   ;; Eighteen digits always fit an int.
   ok(written.len <= 18 ? written.atoi() : integers.exact(written))
}

;; The opening quote has been taken.
fn _read_string(Reader r) Result {
   def rt.Text content = rt.text_new()
   while true {
      def int start = r.at
      while _peek(r) >= 0x20 && _peek(r) != '"'.ord() && _peek(r) != "\\".ord() { r.at += 1 }
      rt.text_span(content, r.text, start, r.at)
      if !_take(r, "\\") { break }
      def int code = _read_escape(r)
      if code < 0 { return err("invalid escape") }
      rt.text_code(content, code)
   }
   if _take(r, '"') { return ok(rt.text_finish(content)) }
   err(_peek(r) < 0 ? "unterminated string" : "control character in a string")
}

;; The code point of the escape after a backslash, or -1.
fn _read_escape(Reader r) int {
   if !_take(r, "u") {
      def int which = _peek(r) < 0 ? -1 : "\"\\/bfnrt".find(chr(_peek(r)))
      if which < 0 { return -1 }
      r.at += 1
      return "\"\\/\b\f\n\r\t".byte_at(which)
   }
   def int unit = _read_unit(r)
   if unit < 0xd800 || unit > 0xdfff { return unit }
   def int after = r.at
   def int low = unit < 0xdc00 && _take(r, "\\u") ? _read_unit(r) : -1
   if low >= 0xdc00 && low <= 0xdfff { return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00) }
   r.at = after
   _REPLACEMENT_CHARACTER
}

;; Four hexadecimal digits, or -1.
fn _read_unit(Reader r) int {
   for _ in range(4) {
      if !_peek(r).ascii_is_hex_digit() { return -1 }
      r.at += 1
   }
   rt.str_span(r.text, r.at - 4, r.at).parse_int(16)
}
