;; Another name for `std.core.dict`.

use std.core.dict *
