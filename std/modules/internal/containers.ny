;; Making, reading and changing the built-in containers.

use std.internal.editing as editing
use std.internal.sorting as sorting

def int _LARGEST_HINT = 0x10_0000

fn list(int capacity = 8) list {
   "An empty list. `capacity` is a hint of how many items it will hold."
   rt.list_new(capacity < _LARGEST_HINT ? capacity : _LARGEST_HINT)
}

fn dict(int capacity = 8) dict {
   "An empty dict. `capacity` is a hint of how many entries it will hold."
   rt.dict_new(capacity)
}

fn bytes(int n) bytes {
   "`n` zero bytes, which can be changed but not resized."
   rt.bytes_new(n)
}

@overloads(_empty_set, _set_of, put)
fn set(any x = 8, any key = rt.absent(), any v = rt.absent()) any {
   "An empty set, or the set of the items of `x`. With three arguments, `put(x, key, v)`."
   if rt.bits_of(key) == rt.bits_of(rt.absent()) { return _set_of(x) }
   if rt.bits_of(v) == rt.bits_of(rt.absent()) { panic("set takes one argument or three, not two") }
   put(x, key, v)
}

fn _empty_set(int capacity = 8) set { rt.set_new(capacity) }

fn _set_of(any x) set {
   if rt.is_int(x) { return rt.set_new(rt.as_int(x)) }
   def set members = rt.set_new(0)
   for item in x { rt.set_add(members, item) }
   members
}

@method(any)
@overloads(
   rt.list_len, rt.str_size, rt.dict_len, rt.set_len, rt.tuple_len, rt.bytes_size, rt.range_len,
)
fn len(any x) int {
   "The number of items in a container, or of bytes in a string."
   rt.length(x)
}

@method(seq, dict, none)
@overloads(_get_entry, _get_item)
fn get(any x, any key, any default = nil) any {
   "`x[key]`, or `default` if there is no such item or `x` is nil."
   rt.index_get(x, key, default)
}

@inline
fn _get_entry(dict d, any key, any default = nil) any { rt.dict_get(d, key, default) }

@inline
fn _get_item(list xs, int key, any default = nil) any {
   def int size = rt.list_len(xs)
   def int at = key < 0 ? key + size : key
   rt.less_unsigned(at, size) ? rt.list_item(xs, at) : default
}

@method(list, dict, bytes)
@method(list, dict, bytes, name = set)
@like(x)
@stores(key, v)
@overloads(_put_entry, _put_int, _put_float, _put_item)
fn put(any x, any key, any v) any {
   "Does `x[key] = v` and returns `x`. A list never grows this way."
   rt.index_write(x, key, v)
   x
}

@inline
fn _put_entry(dict x, any key, any v) dict {
   rt.dict_set(x, key, v)
   x
}

@inline
fn _put_int(list x, int key, int v) list {
   rt.list_set_int(x, key, v)
   x
}

@inline
fn _put_float(list x, int key, f64 v) list {
   rt.list_set_float(x, key, v)
   x
}

@inline
fn _put_item(list x, int key, any v) list {
   rt.list_set(x, key, v)
   x
}

@method(list)
@method(list, name = add)
@like(xs)
@stores(v)
@overloads(_append_int, _append_float, _append_item)
fn append(any xs, any v) list {
   "Adds `v` to the end of the list and returns the list."
   _append_item(editing.as_list("append", xs), v)
}

@inline
fn _append_int(list xs, int v) list {
   rt.list_append_int(xs, v)
   xs
}

@inline
fn _append_float(list xs, f64 v) list {
   rt.list_append_float(xs, v)
   xs
}

@inline
fn _append_item(list xs, any v) list {
   rt.list_append(xs, v)
   xs
}

@method(list, str)
@like(xs)
@overloads(editing.append_list)
fn extend(any xs, any items) any {
   "Appends each item and returns the list. For a string, gives it followed by the items' text."
   editing.extend(xs, items)
}

@method(list)
@element_of(xs)
@overloads(_pop_int, _pop_float, rt.list_pop)
fn pop(any xs) any {
   "Removes and returns the last item of a list; nil if it is empty."
   rt.list_pop(editing.as_list("pop", xs))
}

@inline
fn _pop_int(list<int> xs) int { rt.list_pop_int(xs) }

@inline
fn _pop_float(list<f64> xs) f64 { rt.list_pop_float(xs) }

@method(collection, str)
@like(x)
@overloads(editing.clear_list, editing.clear_dict, editing.clear_set)
fn clear(any x) any {
   "Empties a list, dict or set and returns it. For a string or tuple, gives an empty one."
   editing.clear(x)
}

@method(collection)
@method(collection, name = remove)
@like(x)
fn delete(any x, any key) any {
   "Drops a key from a dict or a member from a set, if it is there. Returns `x`, whatever it is."
   if rt.is_dict(x) { rt.dict_remove(rt.as_dict(x), key, nil) }
   if rt.is_set(x) { rt.set_remove(rt.as_set(x), key) }
   x
}

@method(iterable)
@overloads(rt.dict_has, rt.set_has, editing.has_text, editing.has_int, editing.has_item)
fn contains(any x, any item) bool {
   "Whether `item` is an item of a sequence, a key of a dict, a member of a set or a substring."
   editing.contains(x, item)
}

@method(seq)
@overloads(_slice_list, _slice_str)
fn slice(any x, any start, any stop, any step = 1) any {
   "`x[start:stop:step]`."
   rt.slice(x, start, stop, step)
}

@like(x)
fn _slice_list(list x, any start, any stop, any step = 1) list {
   rt.list_slice(x, start, stop, step)
}

fn _slice_str(str x, any start, any stop, any step = 1) str { rt.str_slice(x, start, stop, step) }

@method(iterable)
@overloads(rt.dict_keys)
fn keys(any x) list {
   "The keys of a dict, the indices of a sequence or the members of a set."
   editing.keys(x)
}

@method(iterable)
@overloads(rt.dict_values, rt.set_members, rt.list_copy)
fn values(any x) list {
   "The values of a dict, the items of a sequence or the members of a set, in a new list."
   editing.values(x)
}

@method(iterable)
@overloads(editing.entries)
fn items(any x) list {
   "The `[key, value]` lists of a dict, the `[index, item]` lists of a sequence, a set's members."
   editing.items(x)
}

@method(collection, bytes)
@like(x)
@overloads(rt.list_copy, rt.dict_copy)
fn clone(any x) any {
   "A shallow copy of a container. Any other value comes back as it is."
   editing.clone(x)
}

@method(seq)
@overloads(sorting.sort_ints, sorting.sort_by_ints, sorting.sort_list)
fn sort(any x, ?fnptr key = nil, bool reverse = false) any {
   "Sorts a list in place, stably, by `key(item)` if given. Another sequence gives a sorted copy."
   sorting.sort_any(x, key, reverse)
}

@method(seq, set)
@overloads(sorting.sorted_ints, sorting.sorted_by_ints, sorting.sorted_list)
fn sorted(any x, ?fnptr key = nil, bool reverse = false) any {
   "A sorted copy: a string for a string, otherwise a list."
   sorting.sorted_any(x, key, reverse)
}
