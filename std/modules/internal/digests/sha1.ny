;; SHA-1, of FIPS 180-4.

use std.internal.digests.blocks (rotate_left)
use std.internal.digests.blocks as blocks

fn digest(str data) list {
   def list<int> state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0]
   _compress(state, data)
   _compress(state, blocks.ending(data, 4, true))
   blocks.to_byte_list(state, 4, true)
}

fn _compress(list<int> state, str data) {
   def list<int> w = [0] * 80
   for block in range(0, data.len - 63, 64) {
      for t in range(16) { w[t] = blocks.big_endian_32(data, block + t * 4) }
      for t in range(16, 80) {
         w[t] = rotate_left(w[t - 3] ^^ w[t - 8] ^^ w[t - 14] ^^ w[t - 16], 1)
      }
      mut u32 a, u32 b, u32 c, u32 d, u32 e = state[0], state[1], state[2], state[3], state[4]
      for t in range(80) {
         def u32 mixed = match t / 20 {
            0 -> ((b & c) | (~b & d)) + 0x5a82_7999
            1 -> (b ^^ c ^^ d) + 0x6ed9_eba1
            2 -> ((b & c) | (b & d) | (c & d)) + 0x8f1b_bcdc
            _ -> (b ^^ c ^^ d) + 0xca62_c1d6
         }
         e, d, c, b, a = d, c, rotate_left(b, 30), a, rotate_left(a, 5) + mixed + e + w[t]
      }
      state[0] += a
      state[1] += b
      state[2] += c
      state[3] += d
      state[4] += e
   }
}
