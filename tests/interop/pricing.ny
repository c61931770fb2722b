;; A library for `pricing.c`.
module pricing(total, label, halve, midpoint, nudge, starts, divide, deep, tally, tallied, odd_names)

extern "host" {
   fn rate(str currency) f64
   fn while_starting()
}

layout Point { f32 x, f32 y }
layout Odd pack(2) { u8 class, i32 default, *Odd next, cstr name }

mut int started = 0
mut list<str> seen = []
started += 1
print("top level")
while_starting()

fn starts() int { started }

fn total(*f64 prices, i32 count, str currency) f64 {
   "Sums the prices. */ not C /* ??/"
   mut f64 sum = 0.0
   for index in range(count) { sum += load64_f64(prices, index * 8) }
   sum * rate(currency)
}

fn label(cstr name) str { "<" + (name ?? "nobody") + ">" }

fn halve(i16 number) { number / 2 }

fn midpoint(Point a, Point b) Point { Point((a.x + b.x) / 2.0, (a.y + b.y) / 2.0) }

;; Its result is its argument, which must not be freed.
fn nudge(Point point) Point {
   point.x += 1.0
   point
}

fn divide(int a, int b) int { a / b }

fn deep(int depth) int { depth == 0 ? 0 : deep(depth - 1) * 3 % 1000 + 1 }

fn tally(int number) {
   seen.append(f"item {number}")
   return
}

fn tallied() int { seen.len }

fn odd_names(*Odd new, i32 errno) i32 { new.next.default + new.class + errno + new.name.len }
