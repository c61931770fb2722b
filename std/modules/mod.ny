;; The most used modules together. Of two that export one name, the first wins in the order `core`,
;; `core.str`, `math`, `math.nt`, `math.bin`, `os`.

use std.core *
use std.core.str *
use std.math *
use std.math.nt *
use std.math.bin *
use std.os *
use std.os.prim *
