;; The type of complex numbers. `std.math.complex` has the free functions.

;; A complex number. It prints as `3+4i`.
struct complex { f64 re = 0.0, f64 im = 0.0 }

impl complex {
   fn re(self z) f64 {
      "The real part."
      z.re
   }

   fn im(self z) f64 {
      "The imaginary part."
      z.im
   }

   fn real(self z) f64 {
      "The real part."
      z.re
   }

   fn imag(self z) f64 {
      "The imaginary part."
      z.im
   }

   fn conj(self z) self {
      "The conjugate."
      complex(z.re, -z.im)
   }

   fn abs2(self z) f64 {
      "The square of the magnitude."
      z.re * z.re + z.im * z.im
   }

   fn add(self a, self b) self {
      "`a + b`."
      complex(a.re + b.re, a.im + b.im)
   }

   fn sub(self a, self b) self {
      "`a - b`."
      complex(a.re - b.re, a.im - b.im)
   }

   fn mul(self a, self b) self {
      "`a * b`."
      complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)
   }

   fn same(self a, self b) bool {
      "`a == b`."
      a.re == b.re && a.im == b.im
   }

   fn different(self a, self b) bool {
      "`a != b`."
      !a.same(b)
   }

   ;; Smith's method, which forms no square that could overflow.
   fn div(self a, self b) self {
      "`a / b`. Panics if `b` is zero."
      if abs(b.re) >= abs(b.im) {
         def f64 ratio = b.im / b.re
         def f64 scale = b.re + b.im * ratio
         return complex((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale)
      }
      def f64 ratio = b.re / b.im
      def f64 scale = b.re * ratio + b.im
      complex((a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale)
   }

   fn _text(self z) str { z.im < 0.0 ? f"{z.re}-{-z.im}i" : f"{z.re}+{abs(z.im)}i" }

   operator + self: self = add
   operator - self: self = sub
   operator * self: self = mul
   operator / self: self = div
   operator == self: bool = same
   operator != self: bool = different
}
