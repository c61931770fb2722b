;; The lines of `-trace`. A value is shown without running any of the program's code, cut short so
;; that a line stays readable, and without addresses, which differ from one backend to the next.

def int DEEPEST_INDENT = 20
def int TRACED_ITEMS = 8
def int TRACED_NESTING = 3
def int TRACED_BYTES = 40
def int TRACED_BITS = 256

mut int trace_depth = 0

;; Gives the depth of the call that starts.
@noinline
fn trace_descend() int {
   trace_depth += 1
   trace_depth
}

@noinline
fn trace_call(int depth, str name) Text {
   def Text line = trace_line(depth, "-> ", name)
   text_str(line, "(")
   line
}

@noinline
fn trace_return(int depth, str name) Text {
   trace_depth -= 1
   trace_line(depth, "<- ", name)
}

;; Lets the panic go on.
@noinline
fn trace_panic(int depth, str name) never {
   def Text line = trace_return(depth, name)
   def any pending = pending_panic()
   trace_value(line, " panicked: ", is_thrown(pending) ? as_thrown(pending).value : pending)
   trace_finish(line, "\n")
   resume_panic(pending, pending_site())
}

@noinline
fn trace_value(Text line, str label, any value) {
   text_str(line, label)
   sketch(line, value, 0)
}

@noinline
fn trace_finish(Text line, str end) {
   text_str(line, end)
   write_str(2, text_finish(line))
}

fn trace_line(int depth, str arrow, str name) Text {
   def Text line = text_new()
   text_str(line, "[")
   text_int(line, depth)
   text_str(line, "] ")
   for(mut level = 1 level < int_min(depth, DEEPEST_INDENT) ++level){ text_str(line, "  ") }
   text_str(line, arrow)
   text_str(line, name)
   line
}

fn sketch(Text line, any value, int nesting) {
   if is_str(value) {
      sketch_str(line, as_str(value))
   } elif is_int(value) {
      text_int(line, as_int(value))
   } elif is_float(value) {
      text_float(line, as_float(value))
   } elif is_bool(value) {
      text_bool(line, as_bool(value))
   } elif is_bigint(value) {
      def bigint n = as_bigint(value)
      if bigint_bit_length(n) > TRACED_BITS {
         text_str(line, "<bigint>")
      } else {
         text_bigint(line, n, 10)
      }
   } elif is_ptr(value) {
      text_str(line, as_ptr(value) ? "<ptr>" : "nil")
   } elif is_list(value) {
      sketch_items(line, value, iteration_len(value), "[", "]", nesting)
   } elif is_tuple(value) {
      sketch_items(line, value, iteration_len(value), "(", ")", nesting)
   } elif is_set(value) {
      sketch_entries(line, table_of(value), false, nesting)
   } elif is_dict(value) {
      sketch_entries(line, as_dict(value), true, nesting)
   } elif is_record(value) {
      text_str(line, record_name(value))
      if record_size(value) >= 0 {
         sketch_items(line, value, record_size(value), "(", ")", nesting)
      }
   } else {
      text_str(line, summary(value))
   }
}

fn sketch_str(Text line, str s) {
   mut int end = 0
   while end < int_min(str_size(s), TRACED_BYTES) { end += str_width_at(s, end) }
   show_quoted(line, str_span(s, 0, end))
   if end < str_size(s) { text_str(line, "...") }
}

fn sketch_items(Text line, any items, int count, str open, str close, int nesting) {
   text_str(line, open)
   for(mut at = 0 at < count && sketches_item(line, at, nesting) ++at){
      sketch(
         line, is_record(items) ? record_field(items, at) : iteration_item(items, at), nesting + 1,
      )
   }
   text_str(line, close)
}

fn sketch_entries(Text line, dict d, bool has_values, int nesting) {
   text_str(line, "{")
   mut int shown = 0
   for(mut entry = 0 entry < dict_end(d) ++entry){
      if !dict_is_live(d, entry) { continue }
      if !sketches_item(line, shown, nesting) { break }
      sketch(line, dict_key_at(d, entry), nesting + 1)
      if has_values {
         text_str(line, ": ")
         sketch(line, dict_value_at(d, entry), nesting + 1)
      }
      shown += 1
   }
   text_str(line, "}")
}

;; Starts an item, or writes that the rest are left out.
fn sketches_item(Text line, int position, int nesting) bool {
   if position > 0 { text_str(line, ", ") }
   def bool is_shown = position < TRACED_ITEMS && nesting < TRACED_NESTING
   if !is_shown { text_str(line, "...") }
   is_shown
}
