;; needs: native
#unix { #define SIDES 6 }
#define SCALE SIDES
#include "lib/shapes.h"

print(CORNERS, ALL_BITS, BELOW, comptime { BLUE * 2 })
def u8 small = BLUE
print(match small { RED -> "red"  BLUE -> "blue"  _ -> "other" })

def last = shape(colour=GREEN, radius=1.0)
def first = shape(next=last)
first.origin.y = -7
memcpy(first.name, "square", 6)
print(sizeof(shape), __layout_offset("shape", "origin"), load8(first.name, 1), first.origin.y)
print(first.next.colour, first.next.bits, first.next.next == nil)
free(first, last)
comptime fields(shape) as field { emit print(field.name, field.type, field.offset) }

layout Line { u8 kind, point from, point to }
impl point { fn sum(*self p) int { p.x + p.y } }
fn dot(*point a, *point b) int { a.x * b.x + a.y * b.y }
operator point * point: int = dot
print(sizeof(Line), point(2, 3).sum(), point(2, 3) * point(4, 5))

;; A Nytrix name hides a C one, and a C type keeps its own meaning inside the header.
fn area() int {
   height = 2
   width * height
}
width = 4
print(len("four"), area(), height, ok(1), sizeof(u8), sizeof(tally), tally().count.size)
