;; Survivors of every size, scattered among garbage and raw blocks, keep their contents while the
;; holes between them are used again.
use std.core

mut int seed = 11

fn below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn some_size() int { below(4) == 0 ? below(20000) : below(300) }

;; The byte 255 is what the collector takes for the mark of a raw block.
fn filled(int size, int last) bytes {
   def bytes made = bytes(size + 1)
   for at in range(0, size, size / 32 + 1) { made[at] = 255 }
   made[size] = last
   made
}

def list<int> sizes = range(64).map(fn(_) { some_size() })
def list<bytes> kept = range(64).map(fn(at) { filled(sizes[at], at) })
def list blocks = range(64).map(fn(_) { nil })
mut int faults = 0
for _ in range(1500) {
   def int at = below(64)
   if kept[at] != filled(sizes[at], at) { faults += 1 }
   sizes[at] = some_size()
   kept[at] = filled(sizes[at], at)
   if blocks[at] {
      if load64(blocks[at], 0) != at { faults += 1 }
      free(blocks[at])
   }
   blocks[at] = malloc(8 + below(100))
   store64(blocks[at], at, 0)
}
print(faults)
