;; Writes JSON. As in the reader, nesting takes no room on the call stack.

;; The characters that have a short escape, and the letters that stand for them.
def str _ESCAPED = "\"\\\b\f\n\r\t"
def str _ESCAPE_LETTERS = "\"\\bfnrt"

;; A container that is being written. Only a dict has `keys`.
struct _Open { any container, ?list keys, any items, int written = 0 }

fn write_document(any root) str {
   def rt.Text out = rt.text_new()
   def list<_Open> open = []
   _begin_value(out, root, open)
   while open.len > 0 {
      def _Open inner = open[-1]
      if inner.written == rt.iteration_len(inner.items) {
         rt.text_str(out, inner.keys == nil ? "]" : "}")
         open.pop()
         continue
      }
      if inner.written > 0 { rt.text_str(out, ",") }
      if inner.keys != nil {
         _write_string(out, to_str(inner.keys[inner.written]))
         rt.text_str(out, ":")
      }
      inner.written += 1
      _begin_value(out, rt.iteration_item(inner.items, inner.written - 1), open)
   }
   rt.text_finish(out)
}

;; Writes a scalar, or opens a container.
fn _begin_value(rt.Text out, any x, list<_Open> open) {
   if rt.is_str(x) {
      _write_string(out, x)
   } elif rt.is_dict(x) {
      rt.text_str(out, "{")
      _enter(open, _Open(x, rt.dict_keys(x), rt.dict_values(x)))
   } elif rt.is_list(x) || rt.is_tuple(x) || rt.is_set(x) {
      rt.text_str(out, "[")
      _enter(open, _Open(x, nil, rt.iteration_source(x)))
   } elif rt.is_bool(x) || rt.is_integer(x) || (rt.is_float(x) && rt.float_is_finite(x)) {
      rt.text_value(out, x)
   } else {
      rt.text_str(out, "null")
   }
}

;; In a cycle the open containers repeat, so sooner or later one is the same as that half as deep.
fn _enter(list<_Open> open, _Open inner) {
   if open.len > 0 && rt.bits_of(open[open.len / 2].container) == rt.bits_of(inner.container) {
      panic("json_encode: the value is cyclic")
   }
   open.append(inner)
}

fn _write_string(rt.Text out, str s) {
   rt.text_str(out, '"')
   mut int copied = 0
   for offset in range(s.len) {
      def int byte = rt.str_byte(s, offset)
      if byte >= 0x20 && byte != 0x22 && byte != 0x5c { continue }
      rt.text_span(out, s, copied, offset)
      _write_escape(out, byte)
      copied = offset + 1
   }
   rt.text_span(out, s, copied, s.len)
   rt.text_str(out, '"')
}

fn _write_escape(rt.Text out, int byte) {
   def int short = rt.str_find(_ESCAPED, rt.str_from_byte(byte), 0)
   if short >= 0 {
      rt.text_str(out, "\\")
      rt.text_byte(out, rt.str_byte(_ESCAPE_LETTERS, short))
   } else {
      rt.text_str(out, byte < 16 ? "\\u000" : "\\u00")
      rt.text_radix(out, byte, 16)
   }
}
