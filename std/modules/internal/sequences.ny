;; The functions of `std.core.iter` that every program sees. "Like `xs`" is a string for a string, a
;; tuple for a tuple, and otherwise a list.

use std.internal.editing as editing

@range
fn range(int start, ?int stop = nil, int step = 1) range {
   "The ints from `start` up to but not including `stop`. `range(n)` counts from 0 to `n - 1`."
   if stop == nil { return rt.range_new(0, start, step) }
   rt.range_new(start, stop, step)
}

fn range2(int start, int stop, int step = 1) range {
   "The ints from `start` up to but not including `stop`."
   rt.range_new(start, stop, step)
}

@method(seq)
@overloads(_map_list, _map_range)
fn map(seq xs, fnptr f) any {
   "`f(item)` for each item, like `xs`."
   def list results = []
   for item in xs { results.append(f(item)) }
   editing.shaped_like(xs, results)
}

fn _map_list(list xs, fnptr f) list {
   def list results = list(xs.len)
   for item in xs { results.append(f(item)) }
   results
}

fn _map_range(range xs, fnptr f) list {
   def list results = []
   for item in xs { results.append(f(item)) }
   results
}

@method(seq)
@overloads(_filter_list)
fn filter(seq xs, fnptr pred) any {
   "The items for which `pred(item)` is truthy, like `xs`."
   def list kept = []
   for item in xs {
      if pred(item) { kept.append(item) }
   }
   editing.shaped_like(xs, kept)
}

@like(xs)
fn _filter_list(list xs, fnptr pred) list {
   def list kept = []
   for item in xs {
      if pred(item) { kept.append(item) }
   }
   kept
}

@method(seq)
@overloads(_reduce_list)
fn reduce(seq xs, any init, fnptr f) any {
   "Folds from the left: `f(f(init, xs[0]), xs[1])` and so on."
   mut any total = init
   for item in xs { total = f(total, item) }
   total
}

fn _reduce_list(list xs, any init, fnptr f) any {
   mut any total = init
   for item in xs { total = f(total, item) }
   total
}

@overloads(editing.sum_floats)
fn sum(seq xs, any start = 0) any {
   "`start` plus each item in turn. A sum of integers is exact."
   mut any total = start
   for item in xs { total += item }
   total
}

@method(seq)
@like(xs)
fn each(seq xs, fnptr f) any {
   "Calls `f(item)` for each item, and returns `xs`."
   for item in xs { f(item) }
   xs
}

@method(seq)
@overloads(rt.list_len, rt.str_count)
fn count(seq xs) int {
   "The number of items: of a string, its code points."
   rt.is_str(xs) ? rt.str_count(rt.as_str(xs)) : rt.length(xs)
}

@method(seq)
fn count_if(seq xs, fnptr pred) int {
   "The number of items for which `pred(item)` is truthy."
   mut int matches = 0
   for item in xs {
      if pred(item) { matches += 1 }
   }
   matches
}

@method(seq)
@overloads(editing.first_of_list)
fn first(seq xs, any default = nil) any {
   "The first item, or `default` if there is none."
   rt.index_get(xs, 0, default)
}

@method(seq)
@overloads(editing.last_of_list)
fn last(seq xs, any default = nil) any {
   "The last item, or `default` if there is none."
   rt.index_get(xs, -1, default)
}

@method(seq)
@overloads(editing.take_list, editing.take_str)
fn take(seq xs, int n) any {
   "The first `n` items, like `xs`."
   _piece(xs, 0, max(n, 0), 1)
}

@method(seq)
@overloads(editing.drop_list, editing.drop_str)
fn drop(seq xs, int n) any {
   "All but the first `n` items, like `xs`."
   _piece(xs, max(n, 0), nil, 1)
}

@method(seq)
@overloads(editing.reverse_list, editing.reverse_str)
fn reverse(seq xs) any {
   "The items from last to first, like `xs`, which is left as it is."
   _piece(xs, nil, nil, -1)
}

fn _piece(any xs, any start, any stop, int step) any {
   def any piece = rt.slice(xs, start, stop, step)
   if rt.is_bytes(piece) { return editing.to_list(piece) }
   piece
}

@method(seq)
fn compact(seq xs) list {
   "The truthy items."
   def list kept = []
   for item in xs {
      if item { kept.append(item) }
   }
   kept
}

@method(seq)
fn chunk(seq xs, int size) list {
   "Consecutive pieces of `size` items, each like `xs`. The last may be shorter."
   def list pieces = []
   if size <= 0 { return pieces }
   for start in range(0, count(xs), size) { pieces.append(_piece(xs, start, start + size, 1)) }
   pieces
}

@method(seq)
fn windowed(seq xs, int size, int step = 1) list {
   "Every run of `size` items that starts at a multiple of `step`, each like `xs`."
   def list windows = []
   if size <= 0 { return windows }
   for start in range(0, count(xs) - size + 1, max(step, 1)) {
      windows.append(_piece(xs, start, start + size, 1))
   }
   windows
}

fn flatten(seq xs) list {
   "The items, with each one that is a sequence replaced by its own items."
   def list flat = []
   for item in xs { _splice(flat, item) }
   flat
}

fn mapcat(fnptr f, seq xs) list {
   "`f(item)` for each item, flattened by one level."
   def list flat = []
   for item in xs { _splice(flat, f(item)) }
   flat
}

fn _splice(list flat, any item) {
   if !rt.is_sequence(item) {
      flat.append(item)
      return
   }
   for inner in item { flat.append(inner) }
}
