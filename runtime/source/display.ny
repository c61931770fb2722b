;; The text of any value, and the name of its type.

;; What lies inside this many containers is left out, which bounds the recursion and ends cycles.
def int DEEPEST_SHOWN = 4

fn to_str(any value) str {
   if is_str(value) { return as_str(value) }
   def Text text = text_new()
   text_value(text, value)
   text_finish(text)
}

fn repr(any value) str {
   def Text text = text_new()
   text_repr(text, value)
   text_finish(text)
}

fn text_value(Text text, any value) { show(text, value, false, 0) }

fn text_repr(Text text, any value) { show(text, value, true, 0) }

fn show(Text text, any value, bool quoted, int depth) {
   if is_str(value) {
      if quoted { show_quoted(text, as_str(value)) } else { text_str(text, as_str(value)) }
   } elif is_int(value) {
      text_int(text, as_int(value))
   } elif is_float(value) {
      text_float(text, as_float(value))
   } elif is_bigint(value) {
      text_bigint(text, as_bigint(value), 10)
   } elif is_bool(value) {
      text_bool(text, as_bool(value))
   } elif is_list(value) {
      show_items(text, value, "[", "]", quoted, depth)
   } elif is_tuple(value) {
      show_items(text, value, "(", ")", quoted, depth)
   } elif is_set(value) {
      show_items(text, set_members(as_set(value)), "{", "}", quoted, depth)
   } elif is_dict(value) {
      show_entries(text, as_dict(value), quoted, depth)
   } elif is_record(value) {
      show_record(text, value, depth)
   } else {
      text_str(text, summary(value))
   }
}

;; The text of a value whose contents are not shown.
fn summary(any value) str {
   if is_range(value) {
      def range r = as_range(value)
      return f"range({r.start}, {r.stop}, {r.step})"
   }
   if is_bytes(value) { return f"<bytes {bytes_size(as_bytes(value))}>" }
   if is_ptr(value) { return f"<ptr {ptr_to_int(as_ptr(value))}>" }
   if is_kwarg(value) { return f"<kwarg {as_kwarg(value).name}>" }
   is_function(value) ? "<fn>" : "nil"
}

fn show_quoted(Text text, str s) {
   text_str(text, "\"")
   for(mut at = 0 at < str_size(s) ++at){
      def int special = memory_find(str_data("\\\"\n\t\r"), 0, 5, str_byte(s, at))
      if special < 0 {
         text_byte(text, str_byte(s, at))
      } else {
         text_str(text, "\\")
         text_byte(text, str_byte("\\\"ntr", special))
      }
   }
   text_str(text, "\"")
}

fn show_items(Text text, any items, str open, str close, bool quoted, int depth) {
   text_str(text, open)
   if depth >= DEEPEST_SHOWN {
      text_str(text, "...")
   } else {
      for(mut at = 0 at < iteration_len(items) ++at){
         if at > 0 { text_str(text, ", ") }
         show(text, iteration_item(items, at), quoted, depth + 1)
      }
   }
   text_str(text, close)
}

fn show_entries(Text text, dict d, bool quoted, int depth) {
   text_str(text, "{")
   if depth >= DEEPEST_SHOWN {
      text_str(text, "...")
   } else {
      mut str separator = ""
      for(mut entry = 0 entry < dict_end(d) ++entry){
         if !dict_is_live(d, entry) { continue }
         text_str(text, separator)
         show(text, dict_key_at(d, entry), quoted, depth + 1)
         text_str(text, ": ")
         show(text, dict_value_at(d, entry), quoted, depth + 1)
         separator = ", "
      }
   }
   text_str(text, "}")
}

fn show_record(Text text, any record, int depth) {
   def any own_text = record_text(record)
   if is_str(own_text) {
      text_str(text, as_str(own_text))
      return
   }
   text_str(text, record_name(record))
   def int size = record_size(record)
   if size < 0 { return }
   text_str(text, "(")
   if depth >= DEEPEST_SHOWN {
      text_str(text, "...")
   } else {
      for(mut at = 0 at < size ++at){
         if at > 0 { text_str(text, ", ") }
         show(text, record_field(record, at), true, depth + 1)
      }
   }
   text_str(text, ")")
}

fn type_name(any value) str {
   if is_int(value) { return "int" }
   if is_float(value) { return "float" }
   if is_bool(value) { return "bool" }
   if is_str(value) { return "str" }
   if is_list(value) { return "list" }
   if is_tuple(value) { return "tuple" }
   if is_dict(value) { return "dict" }
   if is_set(value) { return "set" }
   if is_bytes(value) { return "bytes" }
   if is_range(value) { return "range" }
   if is_bigint(value) { return "bigint" }
   if is_record(value) { return record_type(value) }
   if is_kwarg(value) { return "kwarg" }
   is_ptr(value) || is_function(value) ? "ptr" : "none"
}
