;; The type of complex numbers. `std.math.complex` has the free functions.

struct complex { f64 re = 0.0, f64 im = 0.0 }

impl complex {
   fn re(self z) f64 { z.re }
   fn im(self z) f64 { z.im }
   fn real(self z) f64 { z.re }
   fn imag(self z) f64 { z.im }
   fn conj(self z) self { complex(z.re, -z.im) }
   fn abs2(self z) f64 { z.re * z.re + z.im * z.im }

   fn add(self a, self b) self { complex(a.re + b.re, a.im + b.im) }
   fn sub(self a, self b) self { complex(a.re - b.re, a.im - b.im) }
   fn mul(self a, self b) self { complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re) }
   fn same(self a, self b) bool { a.re == b.re && a.im == b.im }
   fn different(self a, self b) bool { !a.same(b) }

   ;; Smith's method, which forms no square that could overflow.
   fn div(self a, self b) self {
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
