;; Sorting, over the runtime's. It orders a copy and writes the list last, so a comparison that
;; panics, or a key function that changes the list, loses no item.

use std.internal.editing as editing

fn sort_any(any x, ?fnptr key, bool reverse) any {
   if rt.is_list(x) { return sort_list(rt.as_list(x), key, reverse) }
   if !rt.is_sequence(x) { rt.wrong_kind("sort", "a string, bytes, list, tuple, or range", x) }
   editing.shaped_like(x, sorted_list(editing.to_list(x), key, reverse))
}

fn sorted_any(any x, ?fnptr key, bool reverse) any {
   if !rt.is_sequence(x) && !rt.is_dict(x) && !rt.is_set(x) {
      rt.wrong_kind("sorted", "a string, bytes, list, tuple, dict, set, or range", x)
   }
   def list ordered = sorted_list(editing.to_list(x), key, reverse)
   if rt.is_str(x) { return rt.str_join_strings(ordered, "") }
   ordered
}

@like(x)
fn sort_list(list x, ?fnptr key = nil, bool reverse = false) list {
   _overwrite(x, sorted_list(x, key, reverse))
}

@like(x)
@gives_int(key)
fn sort_by_ints(list x, fnptr key, bool reverse = false) list {
   _overwrite(x, sorted_by_ints(x, key, reverse))
}

fn sort_ints(list<int> x) list<int> { _overwrite(x, sorted_ints(x)) }

fn _overwrite(list xs, list items) list {
   editing.append_list(xs.clear(), items)
}

@like(x)
fn sorted_list(list x, ?fnptr key = nil, bool reverse = false) list {
   def list items = rt.list_copy(x)
   mut list keys = items
   if key != nil { keys = items.map(key) }
   rt.list_arranged(items, rt.order_of_keys(keys, reverse))
}

;; This and `sorted_ints` compare no values, so a program that needs no more is the smaller.
@like(x)
@gives_int(key)
fn sorted_by_ints(list x, fnptr key, bool reverse = false) list {
   def list items = rt.list_copy(x)
   def rt.Buffer ranks = rt.buffer_new(items.len * 8)
   for item, at in items {
      def int rank = key(item)
      rt.put_int(ranks, at, reverse ? ~rank : rank)
   }
   rt.list_arranged(items, rt.order_of_ranks(ranks, items.len))
}

fn sorted_ints(list<int> x) list<int> { rt.list_sorted_ints(x) }
