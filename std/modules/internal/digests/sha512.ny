;; SHA-512, of FIPS 180-4.

use std.internal.bits as bit_ops
use std.internal.digests.blocks as blocks

;; The first 64 bits of the fractions of the square roots of the first 8 primes, and of the cube
;; roots of the first 80.
def str _START = "
   6a09e667f3bcc908 bb67ae8584caa73b 3c6ef372fe94f82b a54ff53a5f1d36f1 510e527fade682d1
   9b05688c2b3e6c1f 1f83d9abfb41bd6b 5be0cd19137e2179"
def str _ROUNDS = "
   428a2f98d728ae22 7137449123ef65cd b5c0fbcfec4d3b2f e9b5dba58189dbbc 3956c25bf348b538
   59f111f1b605d019 923f82a4af194f9b ab1c5ed5da6d8118 d807aa98a3030242 12835b0145706fbe
   243185be4ee4b28c 550c7dc3d5ffb4e2 72be5d74f27b896f 80deb1fe3b1696b1 9bdc06a725c71235
   c19bf174cf692694 e49b69c19ef14ad2 efbe4786384f25e3 0fc19dc68b8cd5b5 240ca1cc77ac9c65
   2de92c6f592b0275 4a7484aa6ea6e483 5cb0a9dcbd41fbd4 76f988da831153b5 983e5152ee66dfab
   a831c66d2db43210 b00327c898fb213f bf597fc7beef0ee4 c6e00bf33da88fc2 d5a79147930aa725
   06ca6351e003826f 142929670a0e6e70 27b70a8546d22ffc 2e1b21385c26c926 4d2c6dfc5ac42aed
   53380d139d95b3df 650a73548baf63de 766a0abb3c77b2a8 81c2c92e47edaee6 92722c851482353b
   a2bfe8a14cf10364 a81a664bbc423001 c24b8b70d0f89791 c76c51a30654be30 d192e819d6ef5218
   d69906245565a910 f40e35855771202a 106aa07032bbd1b8 19a4c116b8d2d0c8 1e376c085141ab53
   2748774cdf8eeb99 34b0bcb5e19b48a8 391c0cb3c5c95a63 4ed8aa4ae3418acb 5b9cca4f7763e373
   682e6ff3d6b2b8a3 748f82ee5defb2fc 78a5636f43172f60 84c87814a1f0ab72 8cc702081a6439ec
   90befffa23631e28 a4506cebde82bde9 bef9a3f7b2c67915 c67178f2e372532b ca273eceea26619c
   d186b8c721c0c207 eada7dd6cde0eb1e f57d4f7fee6ed178 06f067aa72176fba 0a637dc5a2c898a6
   113f9804bef90dae 1b710b35131c471b 28db77f523047d84 32caab7b40c72493 3c9ebe0a15c9bebc
   431d67c49c100d4c 4cc5d4becb3e42b6 597f299cfc657e2a 5fcb6fab3ad6faec 6c44198c4a475817"

fn _words(str table) list<int> {
   def list<int> words = []
   for digits in table.split_words() { words.append(digits.parse_int(16)) }
   words
}

fn digest(str data) list {
   def list<int> state = _words(_START)
   def list<int> k = _words(_ROUNDS)
   _compress(state, k, data)
   _compress(state, k, blocks.ending(data, 8, true))
   blocks.to_byte_list(state, 8, true)
}

@inline
fn _rotate_right(int word, int count) int { rt.rotate_left(word, 64 - count) }

@inline
fn _small_sigma(int word, int first, int second, int shift) int {
   _rotate_right(word, first) ^^ _rotate_right(word, second) ^^ rt.shift_right_unsigned(word, shift)
}

@inline
fn _big_sigma(int word, int first, int second, int third) int {
   _rotate_right(word, first) ^^ _rotate_right(word, second) ^^ _rotate_right(word, third)
}

fn _compress(list<int> state, list<int> k, str data) {
   def list<int> w = [0] * 80
   for block in range(0, data.len - 127, 128) {
      def ptr words = rt.str_data(data) + block
      for t in range(16) { w[t] = bit_ops.bswap(rt.peek64(words + t * 8), 64) }
      for t in range(16, 80) {
         def int early = w[t - 16] + _small_sigma(w[t - 15], 1, 8, 7)
         w[t] = early + w[t - 7] + _small_sigma(w[t - 2], 19, 61, 6)
      }
      mut [a, b, c, d, e, f, g, h] = state
      for t in range(80) {
         def int t1 = h + k[t] + w[t] + (g ^^ (e & (f ^^ g))) + _big_sigma(e, 14, 18, 41)
         def int t2 = (b ^^ ((a ^^ b) & (b ^^ c))) + _big_sigma(a, 28, 34, 39)
         h, g, f, e, d, c, b, a = g, f, e, d + t1, c, b, a, t1 + t2
      }
      state[0] += a
      state[1] += b
      state[2] += c
      state[3] += d
      state[4] += e
      state[5] += f
      state[6] += g
      state[7] += h
   }
}
