;; Lists. A list stores raw ints, raw floats or values, and no program can tell which. It has one
;; length for each kind, and at most one is not zero, so the bounds check of a typed access is also
;; its kind check. All three kinds take 8 bytes an item, which lets a list generalize in place.
;;
;; Storing an int never changes `ints` or `items`, and storing a float never changes `floats` or
;; `items`. The optimizer infers that from this code, and keeps those fields in registers.

struct List { Buffer items, int ints, int floats, int values, int capacity }

def int MAX_ITEMS = 0x10000000

fn list_new(int capacity) list {
   if capacity > MAX_ITEMS { out_of_memory() }
   def int room = capacity < 0 ? 0 : capacity
   List(buffer_new(room * 8), 0, 0, 0, room)
}

@inline
fn list_len(list xs) int { xs.ints | xs.floats | xs.values }

;; Reading

@inline
fn list_get_int(list xs, int index) int {
   if less_unsigned(index, xs.ints) { return int_at(xs.items, index) }
   list_get_int_slowly(xs, index)
}

@cold
fn list_get_int_slowly(list xs, int index) int {
   def int at = list_position_to_read(xs, index)
   if xs.ints != 0 { return int_at(xs.items, at) }
   if xs.floats != 0 { return i64(float_at(xs.items, at)) }
   expect_int(value_at(xs.items, at), "int")
}

@inline
fn list_get_float(list xs, int index) f64 {
   if less_unsigned(index, xs.floats) { return float_at(xs.items, index) }
   list_get_float_slowly(xs, index)
}

@cold
fn list_get_float_slowly(list xs, int index) f64 {
   def int at = list_position_to_read(xs, index)
   if xs.floats != 0 { return float_at(xs.items, at) }
   if xs.ints != 0 { return f64(int_at(xs.items, at)) }
   expect_float(value_at(xs.items, at), "f64")
}

@inline
fn list_get(list xs, int index) any {
   if less_unsigned(index, xs.values) { return value_at(xs.items, index) }
   list_get_raw(xs, index)
}

;; For an item that should be no number, so that raw storage is a rare case.
@inline
fn list_get_object(list xs, int index) any {
   if less_unsigned(index, xs.values) { return value_at(xs.items, index) }
   list_get_object_slowly(xs, index)
}

@cold
fn list_get_object_slowly(list xs, int index) any { list_get_raw(xs, index) }

@noinline
fn list_get_raw(list xs, int index) any { list_item(xs, list_position_to_read(xs, index)) }

;; The item at a position that is known to be inside the list.
fn list_item(list xs, int at) any {
   if xs.ints != 0 { return int_at(xs.items, at) }
   if has_floats() && xs.floats != 0 { return float_at(xs.items, at) }
   value_at(xs.items, at)
}

@inline
fn list_position_to_read(list xs, int index) int { position_to_read(index, list_len(xs)) }

;; The position that `index` means in a sequence of `size` items.
@inline
fn position_to_read(int index, int size) int {
   def int at = index < 0 ? index + size : index
   if !less_unsigned(at, size) { out_of_range("index_read", index, size) }
   at
}

@inline
fn position_to_write(int index, int size) int {
   def int at = index < 0 ? index + size : index
   if !less_unsigned(at, size) { out_of_range("set index", index, size) }
   at
}

fn out_of_range(str operation, int index, int size) never {
   panic_with_text(f"{operation} out of range: index={index}, size={size}")
}

;; Writing

@inline
fn list_set_int(list xs, int index, int item) {
   if less_unsigned(index, xs.ints) {
      put_int(xs.items, index, item)
   } else {
      list_set_int_slowly(xs, index, item)
   }
}

@cold
fn list_set_int_slowly(list xs, int index, int item) {
   def int at = position_to_write(index, list_len(xs))
   if xs.ints != 0 {
      put_int(xs.items, at, item)
   } else {
      generalize_floats(xs)
      put_value(xs.items, at, item)
   }
}

@inline
fn list_set_float(list xs, int index, f64 item) {
   if less_unsigned(index, xs.floats) {
      put_float(xs.items, index, item)
   } else {
      list_set_float_slowly(xs, index, item)
   }
}

@cold
fn list_set_float_slowly(list xs, int index, f64 item) {
   def int at = position_to_write(index, list_len(xs))
   if xs.floats != 0 {
      put_float(xs.items, at, item)
   } else {
      generalize_ints(xs)
      put_value(xs.items, at, item)
   }
}

@inline
fn list_set(list xs, int index, any item) {
   if less_unsigned(index, xs.values) {
      put_value(xs.items, index, item)
   } else {
      list_set_raw(xs, index, item)
   }
}

;; For an item that is no number.
@inline
fn list_set_object(list xs, int index, any item) {
   if less_unsigned(index, xs.values) {
      put_value(xs.items, index, item)
   } else {
      list_set_object_slowly(xs, index, item)
   }
}

@cold
fn list_set_object_slowly(list xs, int index, any item) { list_set_raw(xs, index, item) }

@noinline
fn list_set_raw(list xs, int index, any item) {
   def int at = position_to_write(index, list_len(xs))
   if xs.ints != 0 && is_int(item) {
      put_int(xs.items, at, as_int(item))
   } elif xs.floats != 0 && is_float(item) {
      put_float(xs.items, at, as_float(item))
   } else {
      generalize_ints(xs)
      generalize_floats(xs)
      put_value(xs.items, at, item)
   }
}

;; Boxing an item may collect, so `traced` follows the items that are already values.
fn generalize_ints(list xs) {
   def int count = xs.ints
   if count == 0 { return }
   for(mut at = 0 at < count ++at){
      put_value(xs.items, at, int_at(xs.items, at))
      xs.items.traced = at + 1
   }
   xs.ints = 0
   xs.values = count
}

fn generalize_floats(list xs) {
   def int count = xs.floats
   if !has_floats() || count == 0 { return }
   for(mut at = 0 at < count ++at){
      put_value(xs.items, at, float_at(xs.items, at))
      xs.items.traced = at + 1
   }
   xs.floats = 0
   xs.values = count
}

;; Growing and shrinking

fn list_append_int(list xs, int item) {
   if (xs.floats | xs.values) != 0 {
      list_append_value(xs, item)
      return
   }
   def int at = xs.ints
   if at == xs.capacity { list_reserve(xs, at + 1) }
   put_int(xs.items, at, item)
   xs.ints = at + 1
}

fn list_append_float(list xs, f64 item) {
   if (xs.ints | xs.values) != 0 {
      list_append_value(xs, item)
      return
   }
   def int at = xs.floats
   if at == xs.capacity { list_reserve(xs, at + 1) }
   put_float(xs.items, at, item)
   xs.floats = at + 1
}

@inline
fn list_append(list xs, any item) {
   if is_int(item) {
      list_append_int(xs, as_int(item))
   } elif is_float(item) {
      list_append_float(xs, as_float(item))
   } else {
      list_append_value(xs, item)
   }
}

@noinline
fn list_append_value(list xs, any item) {
   if (xs.ints | xs.floats) != 0 {
      generalize_ints(xs)
      generalize_floats(xs)
   }
   def int at = xs.values
   if at == xs.capacity { list_reserve(xs, at + 1) }
   put_value(xs.items, at, item)
   xs.items.traced = at + 1
   xs.values = at + 1
}

@inline
fn item_address(Buffer items, int at) ptr { address_of(items) + BUFFER_TAIL + at * 8 }

;; Makes room for `wanted` items in all.
@cold
fn list_reserve(list xs, int wanted) {
   if wanted <= xs.capacity { return }
   if wanted > MAX_ITEMS { out_of_memory() }
   mut int capacity = xs.capacity < 2 ? 4 : xs.capacity * 2
   if capacity < wanted || capacity > MAX_ITEMS { capacity = wanted }
   def Buffer items = buffer_new(capacity * 8)
   copy_bytes(item_address(items, 0), item_address(xs.items, 0), list_len(xs) * 8)
   items.traced = xs.values
   xs.items = items
   xs.capacity = capacity
}

;; Keeps the first `count` items, which the list must have.
fn list_truncate(list xs, int count) {
   if xs.ints != 0 {
      xs.ints = count
   } elif xs.floats != 0 {
      xs.floats = count
   } else {
      xs.values = count
      xs.items.traced = count
   }
}

;; Appends the items of `source` from `start` up to `stop`, which must be inside it.
fn list_append_span(list xs, list source, int start, int stop) {
   def int count = stop - start
   if count <= 0 { return }
   def int size = list_len(xs)
   def bool both_ints = source.ints != 0 && xs.ints == size
   def bool both_floats = source.floats != 0 && xs.floats == size
   def bool both_values = source.values != 0 && xs.values == size
   list_reserve(xs, size + count)
   if !(both_ints || both_floats || both_values) {
      for(mut at = start at < stop ++at){ list_append(xs, list_item(source, at)) }
      return
   }
   copy_bytes(item_address(xs.items, size), item_address(source.items, start), count * 8)
   if both_ints {
      xs.ints = size + count
   } elif both_floats {
      xs.floats = size + count
   } else {
      xs.values = size + count
      xs.items.traced = size + count
   }
}

fn list_concat(list left, list right) list {
   def list joined = list_new(list_len(left) + list_len(right))
   list_append_span(joined, left, 0, list_len(left))
   list_append_span(joined, right, 0, list_len(right))
   joined
}

fn list_repeat(list xs, int times) list {
   def int size = list_len(xs)
   if times < 1 || size == 0 { return list_new(0) }
   if times > MAX_ITEMS { out_of_memory() }
   def int total = size * times
   def list repeated = list_new(total)
   list_append_span(repeated, xs, 0, size)
   ;; Each pass doubles what is there.
   for(mut done = size done < total done *= 2){
      list_append_span(repeated, repeated, 0, done < total - done ? done : total - done)
   }
   repeated
}

fn list_copy(list xs) list {
   def list copy = list_new(list_len(xs))
   list_append_span(copy, xs, 0, list_len(xs))
   copy
}

fn list_pop(list xs) any {
   def int size = list_len(xs)
   if size == 0 { return nil }
   def any last = list_item(xs, size - 1)
   list_truncate(xs, size - 1)
   last
}

@inline
fn list_pop_int(list xs) int {
   if xs.ints == 0 { return expect_int(list_pop(xs), "int") }
   xs.ints -= 1
   int_at(xs.items, xs.ints)
}

@inline
fn list_pop_float(list xs) f64 {
   if xs.floats == 0 { return expect_float(list_pop(xs), "f64") }
   xs.floats -= 1
   float_at(xs.items, xs.floats)
}

;; Rearranging

fn list_swap(list xs, int i, int j) {
   swap_items(xs, list_position_to_read(xs, i), list_position_to_read(xs, j))
}

fn list_reverse(list xs) {
   def int last = list_len(xs) - 1
   for(mut at = 0 at < last - at ++at){ swap_items(xs, at, last - at) }
}

@inline
fn swap_items(list xs, int i, int j) {
   def Buffer items = xs.items
   if xs.ints != 0 {
      def int held = int_at(items, i)
      put_int(items, i, int_at(items, j))
      put_int(items, j, held)
   } elif xs.floats != 0 {
      def f64 held = float_at(items, i)
      put_float(items, i, float_at(items, j))
      put_float(items, j, held)
   } else {
      def any held = value_at(items, i)
      put_value(items, i, value_at(items, j))
      put_value(items, j, held)
   }
}
