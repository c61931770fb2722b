;; Sizes at which recursion would overflow the stack and quadratic work would not end.
use std.core

struct Link { int value, ?Link next }

fn chain(int last) ?Link {
   mut ?Link head = Link(last, nil)
   for i in 1..1000000 { head = Link(i, head) }
   head
}
def links = chain(0)
print(links == chain(0), links == chain(1), links, {links: "found"}[links])

fn nest(last) { reduce(range(1000000), [last], fn(inner, _) { [inner] }) }
print(nest(1) < nest(2), nest(1))

mut text = ""
for i in 1..1000000 { text += "né" }
mut accents = 0
for i in range(text.utf8_len) {
   if text[i] == text[-1] { accents += 1 }
}
print(text.len, accents)

def table = {}
for i in 1..1000000 { table[i << 16] = i }
for i in 1..1000000 {
   table[-1] = i
   table[-i - 1] = i
   table.delete(-1)
}
print(table.len, table[500000 << 16])

def digits = str(3 ^ 1000000)
print(digits.len, digits[:20], digits[-20:])
