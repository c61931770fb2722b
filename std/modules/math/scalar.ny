;; The functions of `std.math` for one number, with the int roundings of `std.math.float`.

use std.math.float (float, int, floor, ceil, round, abs)
use std.math (PI, E, LN2, LN10, min, max, clamp, clamp01, pow, sqrt, exp, log, log2, log10, fmod)
