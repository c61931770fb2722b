;; Sets as free functions. Members compare as dict keys do, and keep the order they were added in.

use std.prelude (set, add, sub, contains, len, values, clear)

fn is_empty(set s) bool {
   "Whether the set has no members."
   s.len == 0
}
