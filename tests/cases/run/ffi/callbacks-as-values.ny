;; needs: native
extern fn qsort(ptr base, u64 count, u64 width, fnptr order)

layout Sorter { fnptr order, cstr name }

mut list<str> notes = []

fn ascending(*i32 a, *i32 b) i32 {
   notes.append(f"{*a} and {*b}")
   *a - *b
}

fn descending(*i32 a, *i32 b) { *b - *a }

fn sorted_by(order) list {
   def list<str> kept = ["kept" * 2]
   with ptr row = malloc(12) {
      for value, index in [4, 9, 6] { store32(row, value, index * 4) }
      qsort(row, 3, 4, order)
      [load32(row, 0), load32(row, 4), load32(row, 8), kept[0]]
   }
}

print(sorted_by(ascending), sorted_by(descending), notes.len >= 2)
try { sorted_by(fn(a, b) { 0 }) } catch error { print(error) }

;; The field holds what C can call, and reads back as the function.
with *Sorter sorter = Sorter(descending, "down") {
   def ptr in_c = load64(sorter)
   print(sorted_by(in_c), sorted_by(sorter.order), sorter.name, load8(load64(sorter, 8)))
   sorter.order = fn(x) { x + 1 }
   def order = sorter.order
   print(order(1))
}
