;; Copying, comparing and searching runs of bytes.

def int LOW_BITS = 0x0101010101010101
def int HIGH_BITS = ~0x7f7f7f7f7f7f7f7f

;; Engines make `copy_memory` and `fill_memory` calls to the host, which cost more than a few words do.
def int LONGEST_MOVED_BY_WORDS = 64

;; For runs that do not overlap.
@noinline
fn copy_bytes(ptr to, ptr from, int size) {
   if size > LONGEST_MOVED_BY_WORDS {
      copy_memory(to, from, size)
   } elif size >= 8 {
      poke64(to, peek64(from))
      for(mut at = size - 8 at > 0 at -= 8){ poke64(to + at, peek64(from + at)) }
   } elif size >= 4 {
      poke32(to, peek32(from))
      poke32(to + (size - 4), peek32(from + (size - 4)))
   } elif size > 0 {
      poke8(to, peek8(from))
      poke8(to + (size >> 1), peek8(from + (size >> 1)))
      poke8(to + (size - 1), peek8(from + (size - 1)))
   }
}

fn memory_compare(ptr left, ptr right, int size) int {
   mut int at = 0
   while at + 8 <= size && peek64(left + at) == peek64(right + at) { at += 8 }
   while at < size {
      def int difference = peek8(left + at) - peek8(right + at)
      if difference != 0 { return difference < 0 ? -1 : 1 }
      at += 1
   }
   0
}

;; The first `count` bytes of a word, with `count` below 8. An object takes up whole words, so the
;; word that holds the last bytes of a string can be read, though the rest of it is arbitrary.
@inline
fn partial_word(ptr at, int count) int { peek64(at) & ((1 << (count * 8)) - 1) }

;; The offset of the first `byte` from `start` up to `stop`, or -1.
fn memory_find(ptr data, int start, int stop, int byte) int {
   mut int at = start
   while at + 8 <= stop {
      def int word = peek64(data + at) ^^ (byte * LOW_BITS)
      def int zero_bytes = (word - LOW_BITS) & ~word & HIGH_BITS
      if zero_bytes != 0 { return at + (trailing_zeros(zero_bytes) >> 3) }
      at += 8
   }
   while at < stop {
      if peek8(data + at) == byte { return at }
      at += 1
   }
   return -1
}
