;; The portable intrinsics. Each works on the low `bits` bits, 1 to 64, and zero-extends its result.

@inline
fn low_bits(int x, int bits) int { x & rt.shift_right_unsigned(-1, 64 - bits) }

@inline
fn ctpop(int x, int bits) int { rt.count_ones(low_bits(x, bits)) }

@inline
fn ctlz(int x, int bits) int { rt.leading_zeros(low_bits(x, bits)) - (64 - bits) }

@inline
fn cttz(int x, int bits) int { min(rt.trailing_zeros(x), bits) }

;; Exchanges each group of `width` bits that `mask` covers with the group above it.
@inline
fn _exchange(int x, int mask, int width) int {
   ((x & mask) << width) | (rt.shift_right_unsigned(x, width) & mask)
}

fn bswap(int x, int bits) int {
   def int pairs = _exchange(x, 0x00ff_00ff_00ff_00ff, 8)
   def int quads = _exchange(pairs, 0x0000_ffff_0000_ffff, 16)
   rt.shift_right_unsigned(rt.rotate_left(quads, 32), 64 - bits)
}

fn bitreverse(int x, int bits) int {
   def int pairs = _exchange(x, 0x5555_5555_5555_5555, 1)
   def int quads = _exchange(pairs, 0x3333_3333_3333_3333, 2)
   bswap(_exchange(quads, 0x0f0f_0f0f_0f0f_0f0f, 4), bits)
}

@inline
fn fshl(int high, int low, int n, int bits) int {
   def int shift = rt.remainder_unsigned(n, bits)
   if shift == 0 { return low_bits(high, bits) }
   low_bits((high << shift) | rt.shift_right_unsigned(low_bits(low, bits), bits - shift), bits)
}

@inline
fn fshr(int high, int low, int n, int bits) int {
   def int shift = rt.remainder_unsigned(n, bits)
   shift == 0 ? low_bits(low, bits) : fshl(high, low, bits - shift, bits)
}
