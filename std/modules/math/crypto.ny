;; Encodings and digests together.

use std.math.crypto.encoding *
use std.math.crypto.hash *
