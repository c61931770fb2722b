;; A store is seen through every other name for the same place, whatever its type.
struct Point { int x }
fn through_any(Point typed, any loose) {
   def before = typed.x
   loose.x = 5
   return [before, typed.x]
}
def point = Point(1)
print(through_any(point, point))

fn through_other_element_type(list<f64> floats, list<int> ints) {
   floats[0] = 1.5
   ints[0] = 7
   floats[0] / 2
}
def shared = [0]
print(through_other_element_type(shared, shared))

fn through_raw_store() {
   def data = bytes(2)
   def before = data[0]
   store8(data, 5)
   def between = data[0]
   data[0] = 6
   return [before, between, load8(data)]
}
print(through_raw_store())

fn through_panic() {
   def p = Point(1)
   try { p.x = 2  panic(p) } catch e { e.x += 1 }
   p.x
}
print(through_panic())
