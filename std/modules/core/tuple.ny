;; Tuples: sequences that cannot change.

use std.internal.editing as editing

fn tuple(iterable items = []) tuple {
   "A tuple of the items."
   rt.tuple_from_list(editing.to_list(items))
}
