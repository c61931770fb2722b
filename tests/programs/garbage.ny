;; Allocates over 3 GiB in cycles of small and large objects, and prints how much. Each cycle is kept
;; for a while and checked when it is dropped, so no optimizer can do without it and no collector
;; can free it early.
def KEPT = 64
def GOAL = 3 * 1024 * 1024 * 1024

struct Ring { int id, list items, dict notes }

fn make_ring(int id, int size) Ring {
   def ring = Ring(id, [nil] * size, {"label": f"ring {id}"})
   ring.items[size - 1] = ring
   ring.notes["owner"] = fn() { ring }
   ring
}

fn check(Ring ring, int id) {
   def owner = ring.notes["owner"]
   assert_eq(owner().id, id)
   assert_eq(ring.items[ring.items.len - 1].id, id)
   assert_eq(ring.notes["label"], f"ring {id}")
}

fn main() {
   def recent = [nil] * KEPT
   ;; Only the elements of the lists are counted, at 8 bytes each.
   mut int allocated = 0
   mut int id = 0
   while allocated < GOAL {
      if id >= KEPT { check(recent[id % KEPT], id - KEPT) }
      mut int size = 1 + id % 500
      if id % 1000 == 0 { size = 100000 }
      recent[id % KEPT] = make_ring(id, size)
      allocated += 8 * size
      id += 1
   }
   print(allocated)
}
