;; Slices, by Python's rules. An omitted part is nil.

;; The positions that a slice takes: `count` of them, from `first`, `step` apart.
struct Selection { int first, int step, int count }

fn slice(any sequence, any start, any stop, any step) any {
   if is_str(sequence) { return str_slice(as_str(sequence), start, stop, step) }
   if is_list(sequence) { return list_slice(as_list(sequence), start, stop, step) }
   if !is_sequence(sequence) { wrong_kind("slice", "a sequence", sequence) }
   def Selection chosen = select(iteration_len(sequence), start, stop, step)
   if is_bytes(sequence) { return selected_bytes(as_bytes(sequence), chosen) }
   in_kind_of(sequence, selected_items(sequence, chosen))
}

@inline
fn is_unit_step(any step) bool { is_nil(step) || identical(step, 1) }

@inline
fn list_slice(list xs, any start, any stop, any step) list {
   if is_unit_step(step) { return list_stretch(xs, start, stop) }
   selected_items(xs, select(list_len(xs), start, stop, step))
}

@noinline
fn list_stretch(list xs, any start, any stop) list {
   def int first = forward_bound(start, list_len(xs), 0)
   def int end = forward_bound(stop, list_len(xs), list_len(xs))
   def list part = list_new(end - first)
   list_append_span(part, xs, first, end)
   part
}

@inline
fn str_slice(str s, any start, any stop, any step) str {
   if is_unit_step(step) { return str_stretch(s, start, stop) }
   selected_characters(s, select(str_count(s), start, stop, step))
}

@noinline
fn str_stretch(str s, any start, any stop) str {
   def bool ascii = str_is_ascii(s)
   def int count = ascii ? str_size(s) : str_count(s)
   def int first = forward_bound(start, count, 0)
   def int end = int_max(forward_bound(stop, count, count), first)
   ascii ? str_span(s, first, end) : str_span(s, str_offset_of(s, first), str_offset_of(s, end))
}

@inline
fn forward_bound(any bound, int size, int omitted) int {
   if is_int(bound) && less_unsigned(as_int(bound), size) { return as_int(bound) }
   is_nil(bound) ? omitted : slice_bound(bound, size, 0)
}

fn selected_characters(str s, Selection chosen) str {
   def Text text = text_new()
   for(mut at = 0 at < chosen.count ++at){
      def int offset = str_offset_of(s, chosen.first + at * chosen.step)
      text_span(text, s, offset, offset + str_width_at(s, offset))
   }
   text_finish(text)
}

fn selected_items(any sequence, Selection chosen) list {
   def list items = list_new(chosen.count)
   for(mut at = 0 at < chosen.count ++at){
      list_append(items, iteration_item(sequence, chosen.first + at * chosen.step))
   }
   items
}

fn selected_bytes(bytes b, Selection chosen) bytes {
   if chosen.step == 1 { return bytes_from_memory(bytes_data(b) + chosen.first, chosen.count) }
   def bytes part = bytes_allocate(chosen.count)
   for(mut at = 0 at < chosen.count ++at){
      poke8(bytes_data(part) + at, peek8(bytes_data(b) + (chosen.first + at * chosen.step)))
   }
   part
}

@noinline
fn select(int size, any start, any stop, any step) Selection {
   def int stride = is_nil(step) ? 1 : slice_integer(step)
   if stride == 0 { panic_with_text("slice step cannot be zero") }
   ;; A backward slice starts and stops one place lower.
   def int lowest = stride > 0 ? 0 : -1
   def int highest = size + lowest
   mut int first = stride > 0 ? lowest : highest
   mut int end = stride > 0 ? highest : lowest
   if !is_nil(start) { first = slice_bound(start, size, lowest) }
   if !is_nil(stop) { end = slice_bound(stop, size, lowest) }
   Selection(first, stride, step_count(first, end, stride))
}

@noinline
fn slice_bound(any bound, int size, int lowest) int {
   def int index = slice_integer(bound)
   index < 0 ? int_max(index + size, lowest) : int_min(index, size + lowest)
}

fn slice_integer(any part) int {
   if !is_integer(part) { panic_with_text(f"slice expects integer bounds, got {type_name(part)}") }
   clamped_int(part)
}
