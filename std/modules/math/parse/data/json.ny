;; JSON, strictly as in RFC 8259.

use std.internal.json_reader as json_reader

;; The characters that have a short escape, and the letters that stand for them.
def str _ESCAPED = "\"\\\b\f\n\r\t"
def str _ESCAPE_LETTERS = "\"\\bfnrt"

mut ?str _last_error = nil

fn json_try_decode(str text) dict {
   "A dict of `ok`, `value`, `error` (empty on success) and `pos`, the offset where reading ended."
   def json_reader.Reader reader = json_reader.Reader(text, 0)
   def Result outcome = json_reader.read_document(reader)
   _last_error = match outcome {
      ok(_) -> ""
      err(why) -> why
   }
   {"ok": is_ok(outcome), "value": unwrap_or(outcome, nil), "error": _last_error, "pos": reader.at}
}

fn json_decode(str text) any {
   "The value, or nil on an error. A number with a fraction or an exponent is a float."
   json_try_decode(text)["value"]
}

fn json_last_error() str {
   "What was wrong in the latest decoding; empty if nothing was."
   _last_error ?? ""
}

fn json_encode(any x) str {
   "JSON without whitespace. Tuples and sets are arrays, and what JSON cannot express is `null`."
   def rt.Text out = rt.text_new()
   _write(out, x, 0)
   rt.text_finish(out)
}

fn _write(rt.Text out, any x, int depth) {
   if is_str(x) {
      _write_string(out, x)
   } elif is_list(x) || is_tuple(x) || is_set(x) || is_dict(x) {
      _write_container(out, x, depth + 1)
   } elif rt.is_bool(x) || rt.is_integer(x) || (is_float(x) && rt.float_is_finite(x)) {
      rt.text_value(out, x)
   } else {
      rt.text_str(out, "null")
   }
}

fn _write_container(rt.Text out, any x, int depth) {
   if depth > json_reader.DEEPEST { panic("json_encode: the value is cyclic or nested too deeply") }
   rt.text_str(out, is_dict(x) ? "{" : "[")
   for item, index in is_dict(x) ? items(x) : x {
      if index > 0 { rt.text_str(out, ",") }
      if is_dict(x) {
         _write_string(out, to_str(item[0]))
         rt.text_str(out, ":")
      }
      _write(out, is_dict(x) ? item[1] : item, depth)
   }
   rt.text_str(out, is_dict(x) ? "}" : "]")
}

fn _write_string(rt.Text out, str s) {
   rt.text_str(out, '"')
   for offset in range(s.len) {
      def int byte = rt.str_byte(s, offset)
      if byte >= 0x20 && byte != '"'.ord() && byte != "\\".ord() {
         rt.text_byte(out, byte)
         continue
      }
      def int short = _ESCAPED.find(chr(byte))
      rt.text_str(out, short >= 0 ? "\\" + _ESCAPE_LETTERS[short] : _unicode_escape(byte))
   }
   rt.text_str(out, '"')
}

fn _unicode_escape(int control) str { f"\\u00{control >> 4}" + "0123456789abcdef"[control & 15] }
