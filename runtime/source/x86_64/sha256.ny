;; SHA-256 by the processor's own instructions, which are several times as fast as any other way.

;; The backend supplies these. One that has no such code answers 0 to the first.
extern "backend" {
   fn has_sha256_instructions() i32
   ;; `constants` is the 64 words of the rounds, and then the 16 byte indices that swap each word.
   fn sha256_instructions(ptr state, ptr data, int blocks, ptr constants)
}

;; Asking the processor is slow, so the answer is kept: 1 or 0, and -1 before that.
mut int can_use_sha256 = -1

;; The instructions keep the state's words in the order f, e, b, a, h, g, d, c.
fn sha256_place(int word) int { 4 * ((0x4501_6723 >> (4 * word)) & 7) }

@noinline
fn system_raw_sha256(list<int> state, str data, list<int> constants) bool {
   if can_use_sha256 < 0 { can_use_sha256 = has_sha256_instructions() != 0 ? 1 : 0 }
   if can_use_sha256 == 0 || str_size(data) < 64 { return false }
   def ptr words = frame_bytes(32)
   def ptr table = frame_bytes(272)
   for(mut int at = 0 at < 8 ++at){ poke32(words + sha256_place(at), state[at]) }
   for(mut int at = 0 at < 64 ++at){ poke32(table + 4 * at, constants[at]) }
   poke64(table + 256, 0x0405_0607_0001_0203)
   poke64(table + 264, 0x0c0d_0e0f_0809_0a0b)
   sha256_instructions(words, str_data(data), str_size(data) >> 6, table)
   for(mut int at = 0 at < 8 ++at){ state[at] = peek32(words + sha256_place(at)) }
   true
}
