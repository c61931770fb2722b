;; Complex numbers: pairs of floats with `+ - * / == !=`. `complex(re, im)` makes one.

use std.internal.complex (complex, complex as Complex, complex as c64, complex as c128)

fn is_complex(any x) bool {
   "Whether `x` is a complex number."
   type(x) == "complex"
}

fn real(complex z) f64 {
   "The real part."
   z.re
}

fn re(complex z) f64 {
   "The real part."
   z.re
}

fn imag(complex z) f64 {
   "The imaginary part."
   z.im
}

fn im(complex z) f64 {
   "The imaginary part."
   z.im
}

fn conj(complex z) complex {
   "The conjugate."
   z.conj()
}

fn abs2(complex z) f64 {
   "The square of the magnitude."
   z.abs2()
}

fn add(complex a, complex b) complex {
   "`a + b`."
   a + b
}

fn sub(complex a, complex b) complex {
   "`a - b`."
   a - b
}

fn mul(complex a, complex b) complex {
   "`a * b`."
   a * b
}

fn div(complex a, complex b) complex {
   "`a / b`."
   a / b
}

fn same(complex a, complex b) bool {
   "`a == b`."
   a == b
}

fn different(complex a, complex b) bool {
   "`a != b`."
   a != b
}
