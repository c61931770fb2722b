;; needs: native
;; A loop that never reads through a missing object must not have that read moved in front of it.
;; Only native code would show it: WebAssembly may read address 0.
struct Point { int x, int y }
struct Box { Point corner, ?Box next }
enum Shape {
   Blank,
   Count(int n),
   At(Point place),
   Boxed(Box box)
}

@noinline
fn through_nullable(?Box box, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      if box != nil { sum += box.corner.x }
      sum += 1
   }
   sum
}

@noinline
fn through_field(Box box, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      def next = box.next
      if next != nil { sum += next.corner.y }
      sum += 1
   }
   sum
}

@noinline
fn through_variant(Shape shape, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      sum += match shape {
         Shape.At(place) -> place.x
         Shape.Boxed(box) -> box.corner.y
         _ -> 1
      }
   }
   sum
}

@noinline
fn through_list(?list<int> items, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      if items != nil { sum += items[0] + items.len }
      sum += 1
   }
   sum
}

@noinline
fn through_any(thing, bool is_box, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      if is_box {
         def Box box = thing
         sum += box.corner.x
      }
      sum += 1
   }
   sum
}

@noinline
fn through_global(bool is_set, int passes) int {
   mut int sum = 0
   for i in 1..passes {
      if is_set { sum += later.corner.x }
      sum += 1
   }
   sum
}

@noinline
fn through_skipped(bool is_set, int passes) int {
   mut int sum = 0
   if !is_set { goto counting }
   def Box box = Box(Point(1, 2), nil)
   counting:
   for i in 1..passes {
      if is_set { sum += box.corner.x }
      sum += 1
   }
   sum
}

mut int passes = 0
while passes * passes < 9 { passes += 1 }
def whole = Box(Point(10, 20), nil)
for box in [nil, whole] { print(through_nullable(box, passes)) }
for box in [whole, Box(Point(0, 0), whole)] { print(through_field(box, passes)) }
for shape in [Shape.Blank, Shape.Count(8), Shape.At(Point(5, 6)), Shape.Boxed(whole)] {
   print(through_variant(shape, passes))
}
for items in [nil, [4]] { print(through_list(items, passes)) }
for thing in [nil, 8, whole] { print(through_any(thing, thing == whole, passes)) }
print(through_global(passes < 0, passes))
def Box later = Box(Point(passes, 0), nil)
print(through_global(passes > 0, passes))
for is_set in [false, true] { print(through_skipped(is_set, passes)) }
