;; Counting items in a dict.

use std.core.collections (counter, counter_add, most_common)
