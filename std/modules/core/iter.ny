;; Eager functions over lists, tuples, strings, bytes and ranges.

use std.internal.sequences *
use std.internal.editing as editing

fn fold(seq xs, any init, fnptr f) any {
   "The same as `reduce`."
   reduce(xs, init, f)
}

fn filter_map(seq xs, fnptr f) list {
   "`f(item)` for each item, leaving out the results that are nil."
   def list results = []
   for item in xs {
      def any result = f(item)
      if !is_none(result) { results.append(result) }
   }
   results
}

fn any(seq xs, fnptr pred) bool {
   "Whether `pred(item)` is truthy for some item. Stops at the first."
   find_index_if(xs, pred) >= 0
}

fn all(seq xs, fnptr pred) bool {
   "Whether `pred(item)` is truthy for every item. Stops at the first that fails."
   for item in xs {
      if !pred(item) { return false }
   }
   true
}

fn find_if(seq xs, fnptr pred, any default = nil) any {
   "The first item for which `pred(item)` is truthy, or `default`."
   for item in xs {
      if pred(item) { return item }
   }
   default
}

fn find_index_if(seq xs, fnptr pred) int {
   "The index of the first item for which `pred(item)` is truthy, or -1."
   for item, index in xs {
      if pred(item) { return index }
   }
   -1
}

fn partition(seq xs, fnptr pred) list {
   "Two lists in a list: the items for which `pred(item)` is truthy, and the others."
   def list matching = []
   def list others = []
   for item in xs {
      if pred(item) { matching.append(item) } else { others.append(item) }
   }
   [matching, others]
}

fn enumerate(seq xs, int start = 0) list {
   "A `[number, item]` list for each item, counting from `start`."
   def list pairs = []
   for item, index in xs { pairs.append([start + index, item]) }
   pairs
}

fn zip2(seq a, seq b) list {
   "`[a[i], b[i]]` for each index that both have."
   def list pairs = []
   for index in range(min(count(a), count(b))) { pairs.append([a[index], b[index]]) }
   pairs
}

fn zip_with(seq a, seq b, fnptr f) list {
   "`f(a[i], b[i])` for each index that both have."
   def list results = []
   for index in range(min(count(a), count(b))) { results.append(f(a[index], b[index])) }
   results
}

fn chain(seq a, seq b) any {
   "The items of `a`, then of `b`: a string for two strings, a tuple for two tuples, else a list."
   if (is_str(a) && is_str(b)) || (is_tuple(a) && is_tuple(b)) { return a + b }
   editing.to_list(a) + editing.to_list(b)
}

fn repeat(any value, int n) list {
   "A list that holds `value` `n` times."
   [value] * n
}

fn cycle(seq xs, int n) list {
   "A list of the items, `n` times over."
   editing.to_list(xs) * n
}
