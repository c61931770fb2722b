;; The functions of `std.core` for bytes.

use std.prelude (bytes, bytes_get, bytes_set)
