struct Money { int cents }
enum Level { Low, High }
impl Money {
   fn by_byte(self m, u8 k) str { f"u8 {k}" }
   fn by_level(self m, Level k) str { f"level {k}" }
   fn by_int(self m, int k) str { f"int {k}" }
   fn by_single(self m, f32 k) str { f"f32 {k}" }
   fn by_double(self m, f64 k) str { f"f64 {k}" }
   fn plus(self a, self b) int { a.cents + b.cents }
   operator * u8: str = by_byte
   operator * Level: str = by_level
   operator * int: str = by_int
   operator * f32: str = by_single
   operator * f64: str = by_double
   operator + self: f64 = plus
}
def any money = Money(1)
print(money * 300, money * 0.1, Money(1) * 44u8)
print((Money(1) + Money(2)) / 2, (money + Money(2)) / 2)
