;; The built-in equality. Being the same object is no shortcut for a container, which may hold nan.

@inline
fn equal(any a, any b) bool {
   if is_int(a) && is_int(b) { return as_int(a) == as_int(b) }
   equal_slowly(a, b)
}

@noinline
fn equal_slowly(any a, any b) bool {
   if is_tuple(a) && is_tuple(b) && have_same_atoms(as_tuple(a), as_tuple(b)) { return true }
   has_children(a) && has_children(b) ? equal_containers(a, b) : equal_scalars(a, b)
}

;; Whether both hold the very same ints and strings, as a compound key and its entry's mostly do.
fn have_same_atoms(tuple a, tuple b) bool {
   if a.size != b.size { return false }
   for(mut at = 0 at < a.size ++at){
      def any item = value_at(a, at)
      if !identical(item, value_at(b, at)) || !(is_int(item) || is_str(item)) { return false }
   }
   true
}

@noinline
fn has_children(any value) bool {
   is_ordered_items(value) || is_dict(value) || is_set(value) || is_record(value)
}

fn is_ordered_items(any value) bool { is_list_or_tuple(value) || is_range(value) }

;; For a pair of which at most one has children.
fn equal_scalars(any a, any b) bool {
   if is_str(b) { return equals_str(a, as_str(b)) }
   if is_number(a) && is_number(b) { return compare_numbers(a, b) == 0 }
   if is_bytes(a) && is_bytes(b) { return bytes_equal(as_bytes(a), as_bytes(b)) }
   if is_ptr(a) { return equals_address(b, ptr_to_int(as_ptr(a))) }
   if is_ptr(b) { return equals_address(a, ptr_to_int(as_ptr(b))) }
   identical(a, b)
}

@inline
fn equals_int(any value, int n) bool {
   is_int(value) ? as_int(value) == n : equals_int_slowly(value, n)
}

@cold
fn equals_int_slowly(any value, int n) bool {
   if is_float(value) { return compare_int_float(n, as_float(value)) == 0 }
   if is_bigint(value) {
      return bigint_fits_int(as_bigint(value)) && bigint_low_bits(as_bigint(value)) == n
   }
   n == 0 && is_ptr(value) && ptr_to_int(as_ptr(value)) == 0
}

@inline
fn equals_str(any value, str s) bool {
   identical(value, s) || (is_str(value) && str_equal(as_str(value), s))
}

fn equals_address(any value, int address) bool {
   if is_ptr(value) { return ptr_to_int(as_ptr(value)) == address }
   address == 0 && (is_nil(value) || (is_int(value) && as_int(value) == 0))
}

fn equal_containers(any left, any right) bool {
   if !same_shape(left, right) { return false }
   def Walk walk = walk_new(left, right)
   while true {
      if walk.at >= children_to_compare(walk.left, walk.right) {
         if walk_out(walk) { continue }
         break
      }
      def any a = child_at(walk.left, walk.at)
      def any b = matching_child(walk.left, walk.right, walk.at)
      walk.at += 1
      if has_children(a) && has_children(b) {
         if !same_shape(a, b) { return false }
         walk_into(walk, a, b)
      } elif !equal_scalars(a, b) {
         return false
      }
   }
   true
}

;; Whether only their children can tell two containers apart.
fn same_shape(any a, any b) bool {
   if is_range(a) && is_range(b) { return range_equal(as_range(a), as_range(b)) }
   if is_ordered_items(a) { return is_ordered_items(b) && iteration_len(a) == iteration_len(b) }
   if is_dict(a) { return is_dict(b) && dict_len(as_dict(a)) == dict_len(as_dict(b)) }
   if is_set(a) { return is_set(b) && set_len(as_set(a)) == set_len(as_set(b)) }
   is_record(a) && kind_of(a) == kind_of(b)
}

@noinline
fn children_to_compare(any a, any b) int {
   if is_record(a) { return record_size(a) }
   if is_dict(a) || is_set(a) { return dict_end(table_of(a)) }
   is_range(a) && is_range(b) ? 0 : iteration_len(a)
}

;; The children of a dict or set are the values of its entries. A removed entry has nil.
@noinline
fn child_at(any parent, int at) any {
   if is_record(parent) { return record_field(parent, at) }
   if is_dict(parent) || is_set(parent) { return dict_value_at(table_of(parent), at) }
   iteration_item(parent, at)
}

;; The child of `other` that must equal the child of `parent` at `at`.
@noinline
fn matching_child(any parent, any other, int at) any {
   if !(is_dict(parent) || is_set(parent)) { return child_at(other, at) }
   def dict d = table_of(parent)
   if !dict_is_live(d, at) { return nil }
   ;; Through `dict_find` this would make that function recursive, and so never inlined.
   def int entry = dict_find_hashed(table_of(other), dict_hash_at(d, at), dict_key_at(d, at))
   entry < 0 ? absent() : dict_value_at(table_of(other), entry)
}
