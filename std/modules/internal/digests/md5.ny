;; MD5, of RFC 1321.

use std.internal.digests.blocks as blocks

;; The first 32 bits of `abs(sin(n))`, for `n` from 1 to 64.
def list<int> _SINES = [
   0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
   0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
   0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
   0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
   0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
   0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
   0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
   0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
]
def list<int> _SHIFTS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21]

fn digest(str data) list {
   def list<int> state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476]
   _compress(state, data)
   _compress(state, blocks.ending(data, 4, false))
   blocks.to_byte_list(state, 4, false)
}

fn _compress(list<int> state, str data) {
   def list<int> sines = _SINES
   def list<int> shifts = _SHIFTS
   for block in range(0, data.len - 63, 64) {
      mut u32 a, u32 b, u32 c, u32 d = state[0], state[1], state[2], state[3]
      for step in range(64) {
         mut u32 mixed
         mut int word
         match step / 16 {
            0 -> { mixed, word = (b & c) | (~b & d), step }
            1 -> { mixed, word = (d & b) | (~d & c), 5 * step + 1 }
            2 -> { mixed, word = b ^^ c ^^ d, 3 * step + 5 }
            _ -> { mixed, word = c ^^ (b | ~d), 7 * step }
         }
         mixed += a + sines[step] + rt.peek32(rt.str_data(data) + (block + word % 16 * 4))
         a, d, c, b = d, c, b, b + blocks.rotate_left(mixed, shifts[step / 16 * 4 + step % 4])
      }
      state[0] += a
      state[1] += b
      state[2] += c
      state[3] += d
   }
}
