;; A stable merge sort. It orders a copy and writes the list last, so a comparison that panics, or a
;; key function that changes the list, loses no item.

use std.internal.editing as editing

;; Runs of this many items are sorted by insertion before any merging.
def int _RUN = 8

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
   if rt.is_str(x) { return rt.str_join(ordered, "") }
   ordered
}

@like(x)
fn sort_list(list x, ?fnptr key = nil, bool reverse = false) list {
   _overwrite(x, sorted_list(x, key, reverse))
}

fn sort_ints(list<int> x) list<int> { _overwrite(x, sorted_ints(x)) }

fn _overwrite(list xs, list items) list {
   editing.append_list(xs.clear(), items)
}

;; Reversing before and after sorting keeps equal items in their order.
@like(x)
fn sorted_list(list x, ?fnptr key = nil, bool reverse = false) list {
   mut list items = rt.list_copy(x)
   mut list keys = items
   if key != nil { keys = items.map(key) }
   if reverse {
      rt.list_reverse(items)
      if key != nil { rt.list_reverse(keys) }
   }
   if key == nil && _holds_only_ints(items) {
      items = sorted_ints(items)
   } else {
      items = _arranged(items, _sorted_positions(keys))
   }
   if reverse { rt.list_reverse(items) }
   items
}

fn _holds_only_ints(list xs) bool {
   for item in xs {
      if !rt.is_int(item) { return false }
   }
   true
}

fn _arranged(list items, list<int> positions) list {
   def list arranged = list(positions.len)
   for position in positions { arranged.append(items[position]) }
   arranged
}

fn sorted_ints(list<int> xs) list<int> {
   def int size = xs.len
   mut list<int> from = list(size)
   for item, at in xs {
      from.append(item)
      mut int slot = at
      while slot % _RUN != 0 && item < from[slot - 1] {
         from[slot] = from[slot - 1]
         slot -= 1
      }
      from[slot] = item
   }
   mut list<int> to = rt.list_copy(from)
   for(mut width = _RUN width < size width *= 2){
      for(mut start = 0 start < size start += 2 * width){
         _merge_ints(from, to, start, min(start + width, size), min(start + 2 * width, size))
      }
      from, to = to, from
   }
   from
}

fn _merge_ints(list<int> from, list<int> to, int start, int middle, int stop) {
   mut int left = start
   mut int right = middle
   for at in range(start, stop) {
      if left == middle || (right < stop && from[right] < from[left]) {
         to[at] = from[right]
         right += 1
      } else {
         to[at] = from[left]
         left += 1
      }
   }
}

;; The positions of the keys, from that of the least key to that of the greatest.
fn _sorted_positions(list keys) list<int> {
   def int size = keys.len
   mut list<int> from = list(size)
   for at in range(size) { from.append(at) }
   mut list<int> to = rt.list_copy(from)
   for(mut width = 1 width < size width *= 2){
      for(mut start = 0 start < size start += 2 * width){
         def int middle = min(start + width, size)
         _merge_positions(keys, from, to, start, middle, min(middle + width, size))
      }
      from, to = to, from
   }
   from
}

fn _merge_positions(list keys, list<int> from, list<int> to, int start, int middle, int stop) {
   mut int left = start
   mut int right = middle
   for at in range(start, stop) {
      if left == middle || (right < stop && keys[from[right]] < keys[from[left]]) {
         to[at] = from[right]
         right += 1
      } else {
         to[at] = from[left]
         left += 1
      }
   }
}
