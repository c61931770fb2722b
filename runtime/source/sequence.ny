;; Length, iteration and indexing, for a container of unknown type.

@inline
fn length(any value) int { is_list(value) ? list_len(as_list(value)) : length_slowly(value) }

@noinline
fn length_slowly(any value) int {
   def int size = size_or_negative(value)
   if size < 0 { wrong_kind("len", "a string, bytes, list, tuple, dict, set, or range", value) }
   size
}

fn size_or_negative(any value) int {
   if is_str(value) { return str_size(as_str(value)) }
   if is_list(value) { return list_len(as_list(value)) }
   if is_tuple(value) { return tuple_len(as_tuple(value)) }
   if is_dict(value) { return dict_len(as_dict(value)) }
   if is_set(value) { return set_len(as_set(value)) }
   if is_bytes(value) { return bytes_size(as_bytes(value)) }
   if is_range(value) { return range_len(as_range(value)) }
   return -1
}

;; Tuples borrow the operations of lists through these two.
fn items_as_list(any items) list {
   is_tuple(items) ? tuple_to_list(as_tuple(items)) : as_list(items)
}

fn in_kind_of(any model, list items) any {
   if is_tuple(model) { return tuple_from_list(items) }
   items
}

;; Iteration

@inline
fn iteration_source(any value) any { is_list(value) ? value : iteration_source_slowly(value) }

@noinline
fn iteration_source_slowly(any value) any {
   if is_str(value) { return str_characters(as_str(value)) }
   if is_dict(value) || is_set(value) { return dict_keys(table_of(value)) }
   if !is_sequence(value) { panic_with_text(f"{type_name(value)} is not iterable") }
   value
}

@inline
fn iteration_len(any source) int {
   is_list(source) ? list_len(as_list(source)) : size_or_negative(source)
}

fn iteration_item(any source, int at) any {
   if is_list(source) { return list_item(as_list(source), at) }
   if is_range(source) { return range_item(as_range(source), at) }
   if is_bytes(source) { return peek8(bytes_data(as_bytes(source)) + at) }
   value_at(source, at)
}

;; Indexing

@inline
fn index_read(any container, any key) any {
   if is_list(container) && is_int(key) {
      def list xs = as_list(container)
      def int at = as_int(key)
      if less_unsigned(at, xs.values) { return value_at(xs.items, at) }
      if less_unsigned(at, xs.ints) { return int_at(xs.items, at) }
      if has_floats() && less_unsigned(at, xs.floats) { return float_at(xs.items, at) }
   }
   index_read_slowly(container, key)
}

@noinline
fn index_read_slowly(any container, any key) any {
   if is_dict(container) { return dict_get(as_dict(container), key, nil) }
   if !is_sequence(container) { wrong_kind("index_read", "a sequence or a dict", container) }
   def int index = integer_index("index_read", key)
   if is_str(container) { return str_get(as_str(container), index) }
   iteration_item(container, position_to_read(index, iteration_len(container)))
}

@inline
fn index_read_or_zero(any container, any key) any {
   is_dict(container) ? dict_get(as_dict(container), key, 0) : index_read(container, key)
}

;; The read that tolerates a miss.
fn index_get(any container, any key, any fallback) any {
   if is_dict(container) { return dict_get(as_dict(container), key, fallback) }
   if is_nil(container) { return fallback }
   if !is_sequence(container) { wrong_kind("get", "a sequence or a dict", container) }
   if !is_integer(key) { return fallback }
   def int index = clamped_int(key)
   def int size = is_str(container) ? str_count(as_str(container)) : iteration_len(container)
   if index < -size || index >= size { return fallback }
   if is_str(container) { return str_get(as_str(container), index) }
   iteration_item(container, index < 0 ? index + size : index)
}

@inline
fn index_write(any container, any key, any item) {
   if is_list(container) && is_int(key) {
      def list xs = as_list(container)
      def int at = as_int(key)
      if less_unsigned(at, xs.values) {
         put_value(xs.items, at, item)
         return
      } elif less_unsigned(at, xs.ints) && is_int(item) {
         put_int(xs.items, at, as_int(item))
         return
      } elif is_float(item) && less_unsigned(at, xs.floats) {
         put_float(xs.items, at, as_float(item))
         return
      }
   }
   index_write_slowly(container, key, item)
}

@noinline
fn index_write_slowly(any container, any key, any item) {
   if is_dict(container) {
      dict_set(as_dict(container), key, item)
   } elif is_list(container) {
      list_set(as_list(container), integer_index("set", key), item)
   } elif is_bytes(container) {
      bytes_write(as_bytes(container), integer_index("set", key), low_byte(item))
   } else {
      wrong_kind("set", "a list, dict, or bytes", container)
   }
}

fn low_byte(any item) int {
   is_bigint(item) ? bigint_low_bits(as_bigint(item)) : expect_int(item, "int")
}

fn integer_index(str operation, any key) int {
   if !is_integer(key) { wrong_kind(operation, "an integer index", key) }
   clamped_int(key)
}
