;; A struct has named fields. An `impl` block gives it methods and operators.
use std.core

struct Point { int x, int y }

impl Point {
   fn plus(self a, self b) self { Point(a.x + b.x, a.y + b.y) }
   fn steps(self p) int { abs(p.x) + abs(p.y) }
   operator + self: self = plus
}

def there = Point(1, 2) + Point(x = 3, y = -8)
print(f"{there} is {there.steps()} steps away")
