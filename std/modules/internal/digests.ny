;; MD5 (RFC 1321), and SHA-1, SHA-256 and SHA-512 (FIPS 180-4). Each takes a string of bytes and
;; gives a byte list.

use std.internal.bits as bit_ops
use std.math.bin as bin

;; The first 64 bits of the fractions of the square roots of the first 8 primes, and of the cube
;; roots of the first 80. SHA-256 uses the upper halves.
def str _SHA2_START = "
   6a09e667f3bcc908 bb67ae8584caa73b 3c6ef372fe94f82b a54ff53a5f1d36f1 510e527fade682d1
   9b05688c2b3e6c1f 1f83d9abfb41bd6b 5be0cd19137e2179"
def str _SHA2_ROUNDS = "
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

;; The message, a one bit, zeros, and its length in bits, filling whole blocks of 16 words.
fn _padded(str data, int word_size, bool big_endian) str {
   def int block = 16 * word_size
   def int size = (data.len + 2 * word_size + block) / block * block
   def str length = big_endian ? bin.p64be(data.len * 8) : bin.p64le(data.len * 8)
   data + "\x80" + "\0" * (size - data.len - 9) + length
}

fn _to_bytes(list<int> words, int word_size, bool big_endian) list {
   def list digest = []
   for word in words { digest.extend(bin._pack(word, word_size, big_endian).to_bytes) }
   digest
}

fn _accumulate(list<int> state, list<int> words, int bits) {
   for word, at in words { state[at] = bit_ops.low_bits(state[at] + word, bits) }
}

@inline
fn _rotate_left(u32 word, int count) u32 { (word << count) | (word >> (32 - count)) }

fn md5(str data) list {
   def list<int> shifts = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21]
   def list<int> sines = []
   for step in 1..64 { sines.append(i64(abs(rt.float_sin(step)) * 4294967296.0)) }
   def list<int> state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476]
   def str message = _padded(data, 4, false)
   for block in range(0, message.len, 64) {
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
         mixed += a + sines[step] + bin.u32le(message, block + word % 16 * 4)
         a, d, c, b = d, c, b, b + _rotate_left(mixed, shifts[step / 16 * 4 + step % 4])
      }
      _accumulate(state, [a, b, c, d], 32)
   }
   _to_bytes(state, 4, false)
}

fn sha1(str data) list {
   def list<int> state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0]
   def list<int> w = [0] * 80
   def str message = _padded(data, 4, true)
   for block in range(0, message.len, 64) {
      for t in range(16) { w[t] = bin.u32be(message, block + t * 4) }
      for t in range(16, 80) {
         w[t] = _rotate_left(w[t - 3] ^^ w[t - 8] ^^ w[t - 14] ^^ w[t - 16], 1)
      }
      mut u32 a, u32 b, u32 c, u32 d, u32 e = state[0], state[1], state[2], state[3], state[4]
      for t in range(80) {
         def u32 mixed = match t / 20 {
            0 -> ((b & c) | (~b & d)) + 0x5a82_7999
            1 -> (b ^^ c ^^ d) + 0x6ed9_eba1
            2 -> ((b & c) | (b & d) | (c & d)) + 0x8f1b_bcdc
            _ -> (b ^^ c ^^ d) + 0xca62_c1d6
         }
         e, d, c, b, a = d, c, _rotate_left(b, 30), a, _rotate_left(a, 5) + mixed + e + w[t]
      }
      _accumulate(state, [a, b, c, d, e], 32)
   }
   _to_bytes(state, 4, true)
}

;; SHA-256 and SHA-512 differ only in their word, their number of rounds and their rotations.
struct _Sha2 { int bits, int rounds, list<int> rotations }

fn sha256(str data) list {
   _sha2(data, _Sha2(32, 64, [7, 18, 3, 17, 19, 10, 2, 13, 22, 6, 11, 25]))
}

fn sha512(str data) list {
   _sha2(data, _Sha2(64, 80, [1, 8, 7, 19, 61, 6, 28, 34, 39, 14, 18, 41]))
}

fn _constants(str table, int bits) list<int> {
   def list<int> words = []
   for digits in table.split_words() {
      words.append(rt.shift_right_unsigned(digits.parse_int(16), 64 - bits))
   }
   words
}

;; The four sigma functions: 0 and 1 extend the message and end in a shift, 2 and 3 mix the state.
@inline
fn _sigma(_Sha2 kind, int which, int word) int {
   def int x = bit_ops.low_bits(word, kind.bits)
   def int first = bit_ops.fshr(x, x, kind.rotations[which * 3], kind.bits)
   def int second = bit_ops.fshr(x, x, kind.rotations[which * 3 + 1], kind.bits)
   def int count = kind.rotations[which * 3 + 2]
   first ^^ second ^^ bit_ops.fshr(which < 2 ? 0 : x, x, count, kind.bits)
}

fn _sha2(str data, _Sha2 kind) list {
   def int size = kind.bits / 8
   def list<int> state = _constants(_SHA2_START, kind.bits)
   def list<int> k = _constants(_SHA2_ROUNDS, kind.bits)
   def list<int> w = [0] * kind.rounds
   def str message = _padded(data, size, true)
   for block in range(0, message.len, 16 * size) {
      for t in range(16) { w[t] = bin._unpack(message, block + t * size, size, true) }
      for t in range(16, kind.rounds) {
         w[t] = w[t - 16] + _sigma(kind, 0, w[t - 15]) + w[t - 7] + _sigma(kind, 1, w[t - 2])
      }
      mut [a, b, c, d, e, f, g, h] = state
      for t in range(kind.rounds) {
         def int t1 = h + _sigma(kind, 3, e) + ((e & f) ^^ (~e & g)) + k[t] + w[t]
         def int t2 = _sigma(kind, 2, a) + ((a & b) ^^ (a & c) ^^ (b & c))
         h, g, f, e, d, c, b, a = g, f, e, d + t1, c, b, a, t1 + t2
      }
      _accumulate(state, [a, b, c, d, e, f, g, h], kind.bits)
   }
   _to_bytes(state, size, true)
}
