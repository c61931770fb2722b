;; The digits of 64-bit integers. They go to a static buffer, so that printing one needs no heap.
;; Each function writes backward from `digits_end`, and gives the number of bytes.

def int CHAR_PLUS = 0x2b
def int CHAR_MINUS = 0x2d
def int CHAR_POINT = 0x2e
def int CHAR_ZERO = 0x30
def int CHAR_A = 0x61
def int CHAR_E = 0x65
def int LOWER_CASE_BIT = 0x20

fn digits_end() ptr { reserve(64) + 64 }

fn uint_digits(int bits) int {
   mut int rest = bits
   mut int count = 0
   while count == 0 || rest != 0 {
      def int above = quotient_unsigned(rest, 10)
      count += 1
      poke8(digits_end() - count, CHAR_ZERO + rest - above * 10)
      rest = above
   }
   count
}

@noinline
fn int_digits(int n) int {
   def int count = uint_digits(int_magnitude(n))
   if n >= 0 { return count }
   poke8(digits_end() - (count + 1), CHAR_MINUS)
   count + 1
}

fn radix_digits(int bits, int radix) int {
   mut int rest = bits
   mut int count = 0
   while count == 0 || rest != 0 {
      count += 1
      poke8(digits_end() - count, digit_char(remainder_unsigned(rest, radix)))
      rest = quotient_unsigned(rest, radix)
   }
   count
}

fn digit_char(int digit) int { digit < 10 ? CHAR_ZERO + digit : CHAR_A + digit - 10 }

;; Of a digit or a letter in either case.
fn digit_value(int byte) int {
   is_decimal_digit(byte) ? byte - CHAR_ZERO : (byte | LOWER_CASE_BIT) - CHAR_A + 10
}

fn is_decimal_digit(int byte) bool { less_unsigned(byte - CHAR_ZERO, 10) }

;; The byte at `offset`, or 0 past the end.
fn byte_or_zero(str s, int offset) int { offset < str_size(s) ? str_byte(s, offset) : 0 }
