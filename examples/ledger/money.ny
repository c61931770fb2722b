;; Amounts in whole cents, so that sums are exact.
module money(Money, parse_money)
use std.core

struct Money { int cents }

impl Money {
   fn plus(self a, self b) self { Money(a.cents + b.cents) }
   fn negated(self m) self { Money(-m.cents) }
   fn is_zero(self m) bool { m.cents == 0 }

   fn text(self m) str {
      def size = abs(m.cents)
      def sign = m.cents < 0 ? "-" : ""
      f"{sign}{size / 100:,}.{size % 100:02}"
   }

   operator + self: self = plus
}

fn parse_money(str text) Result<Money, str> {
   def negative = text.startswith("-")
   def parts = text.drop(negative ? 1 : 0).split(".")
   def whole = parts[0]
   def fraction = parts.get(1, "00")
   if parts.len > 2 || !whole.ascii_digit() || !fraction.ascii_digit() || fraction.len != 2 {
      return err(f"{repr(text)} is not an amount")
   }
   def amount = Money(int(whole) * 100 + int(fraction))
   ok(negative ? amount.negated() : amount)
}
