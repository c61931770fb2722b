;; What the digests share. Each works through the whole blocks of the message where they lie, and
;; then through its `ending`. A block is 16 words.

use std.internal.bits as bit_ops

;; The bytes after the last whole block, a one bit, zeros, and the length of the message in bits.
fn ending(str data, int word_size, bool big_endian) str {
   def int block = 16 * word_size
   def int left = data.len % block
   def str last = rt.str_allocate(left + 2 * word_size < block ? block : 2 * block)
   def ptr target = rt.str_data(last)
   rt.fill_memory(target, 0, last.len)
   rt.copy_bytes(target, rt.str_data(data) + (data.len - left), left)
   rt.poke8(target + left, 0x80)
   rt.poke64(target + (last.len - 8), big_endian ? bit_ops.bswap(data.len * 8, 64) : data.len * 8)
   last
}

@inline
fn big_endian_32(str data, int offset) int {
   def int word = rt.peek32(rt.str_data(data) + offset)
   def int pairs = ((word & 0x00ff_00ff) << 8) | ((word >> 8) & 0x00ff_00ff)
   ((pairs & 0xffff) << 16) | (pairs >> 16)
}

@inline
fn rotate_left(u32 word, int count) u32 { rt.rotate_left_32(word, count) }

fn to_byte_list(list<int> state, int word_size, bool big_endian) list {
   def list<int> digest = list(state.len * word_size)
   for word in state {
      for at in range(word_size) {
         digest.append((word >> (8 * (big_endian ? word_size - 1 - at : at))) & 0xff)
      }
   }
   digest
}
