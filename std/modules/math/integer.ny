;; Divisibility of integers of any size. Arguments go through `bigint`, and results are bigints.

use std.math.big (bigint, bigint as Z, bigint as ZZ, bigint as Int, bigint as Integer, is_bigint)
use std.internal.integers as integers

fn gcd(any a, any b) bigint {
   "The greatest common divisor, never negative."
   bigint(integers.gcd(integers.exact(a), integers.exact(b)))
}

fn lcm(any a, any b) bigint {
   "The least common multiple, never negative."
   bigint(integers.lcm(integers.exact(a), integers.exact(b)))
}

fn mod(any a, any m) bigint {
   "The remainder that is not negative; 0 if `m` is 0."
   bigint(integers.residue(integers.exact(a), integers.exact(m)))
}

fn xgcd(any a, any b) list {
   "`[g, x, y]`, where `g` is the greatest common divisor and `a * x + b * y == g`."
   integers.extended_gcd(integers.exact(a), integers.exact(b)).map(bigint)
}

fn egcd(any a, any b) list {
   "The same as `xgcd`."
   xgcd(a, b)
}

fn inverse_mod(any a, any m) bigint {
   "The `x` below `m` for which `a * x` is 1 modulo `m`; 0 if there is none."
   bigint(integers.inverse(integers.exact(a), integers.exact(m)))
}
