;; SHA-256, of FIPS 180-4. A word is the low half of an int, and the high half may hold anything.

use std.internal.digests.blocks as blocks

;; The first 32 bits of the fractions of the square roots of the first 8 primes, and of the cube
;; roots of the first 64.
def list<int> _START = [
   0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
]
def list<int> _ROUNDS = [
   0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
   0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
   0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
   0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
   0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
   0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
   0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
   0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
]

def int _WORD = 0xffff_ffff

fn digest(str data) list {
   def list<int> state = _START
   _compress(state, data)
   _compress(state, blocks.ending(data, 4, true))
   blocks.to_byte_list(state, 4, true)
}

fn _compress(list<int> state, str data) {
   def list<int> constants = _ROUNDS
   if rt.raw_sha256(state, data, constants) { return }
   ;; The words of the schedule, and each plus the constant of its round.
   def rt.Buffer w = rt.buffer_new(64 * 8)
   def rt.Buffer inputs = rt.buffer_new(64 * 8)
   for block in range(0, data.len - 63, 64) {
      for t in range(16) {
         def int word = blocks.big_endian_32(data, block + t * 4)
         rt.put_int(w, t, word)
         rt.put_int(inputs, t, word + constants[t])
      }
      for t in range(16, 64) {
         def int early = rt.int_at(w, t - 16) + _small_sigma(rt.int_at(w, t - 15), 7, 18, 3)
         def int word = early + rt.int_at(w, t - 7) + _small_sigma(rt.int_at(w, t - 2), 17, 19, 10)
         rt.put_int(w, t, word & _WORD)
         rt.put_int(inputs, t, word + constants[t])
      }
      _mix(state, inputs)
   }
}

@inline
fn _rotate_right(int word, int count) int { rt.rotate_left_32(word, 32 - count) }

;; Only here must the high half be zero.
@inline
fn _small_sigma(int word, int first, int second, int shift) int {
   _rotate_right(word, first) ^^ _rotate_right(word, second) ^^ (word >> shift)
}

@inline
fn _big_sigma(int word, int first, int second, int third) int {
   _rotate_right(word, first) ^^ _rotate_right(word, second) ^^ _rotate_right(word, third)
}

;; The two sums of a round.
@inline
fn _choice(int e, int f, int g, int input) int {
   input + (g ^^ (e & (f ^^ g))) + _big_sigma(e, 6, 11, 25)
}

@inline
fn _majority(int a, int b, int c) int { (b ^^ ((a ^^ b) & (b ^^ c))) + _big_sigma(a, 2, 13, 22) }

;; Eight rounds bring each variable back to its role, so none has to be moved.
@noinline
fn _mix(list<int> state, rt.Buffer inputs) {
   mut [a, b, c, d, e, f, g, h] = state
   for t in range(0, 64, 8) {
      h += _choice(e, f, g, rt.int_at(inputs, t))
      d, h = d + h, h + _majority(a, b, c)
      g += _choice(d, e, f, rt.int_at(inputs, t + 1))
      c, g = c + g, g + _majority(h, a, b)
      f += _choice(c, d, e, rt.int_at(inputs, t + 2))
      b, f = b + f, f + _majority(g, h, a)
      e += _choice(b, c, d, rt.int_at(inputs, t + 3))
      a, e = a + e, e + _majority(f, g, h)
      d += _choice(a, b, c, rt.int_at(inputs, t + 4))
      h, d = h + d, d + _majority(e, f, g)
      c += _choice(h, a, b, rt.int_at(inputs, t + 5))
      g, c = g + c, c + _majority(d, e, f)
      b += _choice(g, h, a, rt.int_at(inputs, t + 6))
      f, b = f + b, b + _majority(c, d, e)
      a += _choice(f, g, h, rt.int_at(inputs, t + 7))
      e, a = e + a, a + _majority(b, c, d)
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
