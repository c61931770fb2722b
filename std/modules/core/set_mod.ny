;; Another name for `std.core.set`.

use std.core.set *
