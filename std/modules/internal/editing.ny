;; The general cases of the container functions, and the ones that few programs call.

@inline
fn as_list(str operation, any x) list {
   if !rt.is_list(x) { rt.wrong_kind(operation, "a list", x) }
   rt.as_list(x)
}

fn _require_iterable(str operation, any x) {
   if rt.is_sequence(x) || rt.is_dict(x) || rt.is_set(x) { return }
   rt.wrong_kind(operation, "a string, bytes, list, tuple, dict, set, or range", x)
}

;; What a `for` over `x` visits, in a new list.
fn to_list(any x) list {
   if rt.is_list(x) { return rt.list_copy(rt.as_list(x)) }
   def list all = []
   for item in x { all.append(item) }
   all
}

;; Puts the items of a list back into the kind of sequence that `model` is.
fn shaped_like(any model, list all) any {
   if rt.is_str(model) { return rt.str_join(all, "") }
   if rt.is_tuple(model) { return rt.tuple_from_list(all) }
   all
}

fn append_list(list xs, list items) list {
   rt.list_append_span(xs, items, 0, items.len)
   xs
}

fn extend(any xs, any items) any {
   _require_iterable("extend", items)
   if rt.is_str(xs) { return rt.as_str(xs) + rt.str_join(to_list(items), "") }
   def list target = as_list("extend", xs)
   if rt.is_list(items) { return append_list(target, rt.as_list(items)) }
   for item in items { target.append(item) }
   target
}

fn clear(any x) any {
   if rt.is_str(x) { return "" }
   if rt.is_tuple(x) { return rt.tuple_new(0) }
   if rt.is_list(x) { return clear_list(rt.as_list(x)) }
   if rt.is_dict(x) { return clear_dict(rt.as_dict(x)) }
   if rt.is_set(x) { return clear_set(rt.as_set(x)) }
   rt.wrong_kind("clear", "a string, list, tuple, dict, or set", x)
}

fn clear_list(list x) list {
   rt.list_truncate(x, 0)
   x
}

fn clear_dict(dict x) dict {
   rt.dict_clear(x)
   x
}

fn clear_set(set x) set {
   rt.set_clear(x)
   x
}

;; The items from `start` up to `stop`, both clamped to the list.
fn _span(list xs, int start, int stop) list {
   def list part = []
   rt.list_append_span(part, xs, min(max(start, 0), xs.len), min(max(stop, 0), xs.len))
   part
}

@like(xs)
fn take_list(list xs, int n) list { _span(xs, 0, n) }

@like(xs)
fn drop_list(list xs, int n) list { _span(xs, n, xs.len) }

@like(xs)
fn reverse_list(list xs) list {
   def list reversed = rt.list_copy(xs)
   rt.list_reverse(reversed)
   reversed
}

fn take_str(str xs, int n) str { xs[:max(n, 0)] }

fn drop_str(str xs, int n) str { xs[max(n, 0):] }

fn reverse_str(str xs) str { xs[::-1] }

fn sum_floats(list<f64> xs) f64 {
   mut f64 total = 0.0
   for item in xs { total += item }
   total
}

fn first_of_list(list xs, any default = nil) any { xs.get(0, default) }

fn last_of_list(list xs, any default = nil) any { xs.get(-1, default) }

fn has_text(str x, str item) bool { rt.str_find(x, item, 0) >= 0 }

fn has_int(list<int> x, int item) bool {
   for candidate in x {
      if candidate == item { return true }
   }
   false
}

fn has_item(list x, any item) bool {
   for candidate in x {
      if rt.equal(candidate, item) { return true }
   }
   false
}

fn contains(any x, any item) bool {
   if rt.is_dict(x) { return rt.dict_has(rt.as_dict(x), item) }
   if rt.is_set(x) { return rt.set_has(rt.as_set(x), item) }
   if rt.is_range(x) { return rt.range_contains(rt.as_range(x), item) }
   if rt.is_str(x) {
      if !rt.is_str(item) { rt.wrong_kind("contains", "a string to look for in a string", item) }
      return has_text(rt.as_str(x), rt.as_str(item))
   }
   _require_iterable("contains", x)
   for candidate in x {
      if rt.equal(candidate, item) { return true }
   }
   false
}

fn keys(any x) list {
   _require_iterable("keys", x)
   if !rt.is_sequence(x) { return to_list(x) }
   def int size = count(x)
   def list indices = list(size)
   for index in range(size) { indices.append(index) }
   indices
}

fn values(any x) list {
   _require_iterable("values", x)
   rt.is_dict(x) ? rt.dict_values(rt.as_dict(x)) : to_list(x)
}

fn entries(dict x) list {
   def list pairs = list(x.len)
   for entry in range(rt.dict_end(x)) {
      if rt.dict_is_live(x, entry) {
         pairs.append([rt.dict_key_at(x, entry), rt.dict_value_at(x, entry)])
      }
   }
   pairs
}

fn items(any x) list {
   _require_iterable("items", x)
   if rt.is_dict(x) { return entries(rt.as_dict(x)) }
   if rt.is_set(x) { return rt.set_members(rt.as_set(x)) }
   def list pairs = []
   for item, index in x { pairs.append([index, item]) }
   pairs
}

;; A tuple cannot change, so it is its own copy.
fn clone(any x) any {
   if rt.is_list(x) { return rt.list_copy(rt.as_list(x)) }
   if rt.is_dict(x) { return rt.dict_copy(rt.as_dict(x)) }
   if rt.is_set(x) { return rt.set_copy(rt.as_set(x)) }
   if rt.is_bytes(x) {
      def bytes raw = rt.as_bytes(x)
      return rt.bytes_from_memory(rt.bytes_data(raw), raw.len)
   }
   x
}

fn index_read(any x, any key) any {
   "`x[key]`."
   x[key]
}

@like(x)
fn replace(any x, any old, any new) any {
   "A copy of a string, list or tuple with each `old` replaced by `new`."
   if rt.is_str(x) { return rt.as_str(x).replace(old, new) }
   if !rt.is_list(x) && !rt.is_tuple(x) { rt.wrong_kind("replace", "a string, list, or tuple", x) }
   def list replaced = []
   for item in x { replaced.append(rt.equal(item, old) ? new : item) }
   shaped_like(x, replaced)
}

@like(xs)
@overloads(_swap_list)
fn swap(any xs, int i, int j) list {
   "Exchanges two items of a list and returns the list."
   _swap_list(as_list("swap", xs), i, j)
}

@inline
fn _swap_list(list xs, int i, int j) list {
   rt.list_swap(xs, i, j)
   xs
}

@like(x)
fn swapped(any x, int i, int j) any {
   "A copy of a string, list or tuple with two items exchanged."
   if !rt.is_str(x) && !rt.is_list(x) && !rt.is_tuple(x) {
      rt.wrong_kind("swapped", "a string, list, or tuple", x)
   }
   shaped_like(x, swap(to_list(x), i, j))
}

@inline
fn bytes_get(bytes b, int i) int {
   "The byte at `i`, or 0 if `i` is negative or past the end."
   rt.less_unsigned(i, b.len) ? b[i] : 0
}

@inline
fn bytes_set(bytes b, int i, int v) bytes {
   "Stores the low 8 bits of `v` at `i`, unless `i` is negative or past the end. Returns `b`."
   if rt.less_unsigned(i, b.len) { b[i] = v }
   b
}

fn set_union(set a, set b) set {
   def set both = rt.set_copy(a)
   for member in b { rt.set_add(both, member) }
   both
}

;; The members of `a` that are in `b`, or those that are not.
fn set_select(set a, set b, bool shared) set {
   def set selected = set()
   for member in a {
      if rt.set_has(b, member) == shared { rt.set_add(selected, member) }
   }
   selected
}
