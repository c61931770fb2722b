;; Output.

use std.prelude (print)
