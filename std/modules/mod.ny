;; What a file sees after `use std`. Of two modules that export one name, the first wins.

use std.core *
use std.core.str *
use std.math *
use std.math.nt *
use std.math.bin *
use std.os *
use std.os.prim *
