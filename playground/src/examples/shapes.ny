;; The variants of an enum carry fields, and `match` takes them apart.
use std.core

enum Shape {
   Circle(f64 radius),
   Rectangle(f64 width, f64 height),
}

fn area(Shape shape) f64 {
   match shape {
      Shape.Circle(radius) -> 3.141592653589793 * radius * radius
      Shape.Rectangle(width, height) -> width * height
   }
}

for shape in [Shape.Circle(1.5), Shape.Rectangle(2.0, 4.5)] {
   print(f"{shape} covers {area(shape):.2f}")
}
