;; The ASCII character classes of C, by character code and over whole strings.

;; A class is passed as a number, since calling a function value would count as having every effect.
enum _Class { _PRINTABLE, _ALPHA, _DIGIT, _ALNUM, _SPACE }

fn ascii_is_lower(int c) bool {
   "Whether `c` is a letter from `a` to `z`."
   c >= 0x61 && c <= 0x7a
}

fn ascii_is_upper(int c) bool {
   "Whether `c` is a letter from `A` to `Z`."
   c >= 0x41 && c <= 0x5a
}

fn ascii_is_alpha(int c) bool {
   "Whether `c` is an ASCII letter."
   ascii_is_lower(c) || ascii_is_upper(c)
}

fn ascii_is_digit(int c) bool {
   "Whether `c` is a decimal digit."
   c >= 0x30 && c <= 0x39
}

fn ascii_is_alnum(int c) bool {
   "Whether `c` is an ASCII letter or a digit."
   ascii_is_alpha(c) || ascii_is_digit(c)
}

fn ascii_is_space(int c) bool {
   "Whether `c` is a space, a tab, a line feed, a vertical tab, a form feed or a return."
   c == 0x20 || (c >= 0x09 && c <= 0x0d)
}

fn ascii_is_hex_digit(int c) bool {
   "Whether `c` is a hexadecimal digit, in either case."
   ascii_is_digit(c) || (c >= 0x41 && c <= 0x46) || (c >= 0x61 && c <= 0x66)
}

fn ascii_is_oct_digit(int c) bool {
   "Whether `c` is a digit from `0` to `7`."
   c >= 0x30 && c <= 0x37
}

fn ascii_is_punctuation(int c) bool {
   "Whether `c` is visible ASCII that is no letter or digit."
   c > 0x20 && c < 0x7f && !ascii_is_alnum(c)
}

fn ascii_is_printable(int c) bool {
   "Whether `c` is visible ASCII or a space."
   c >= 0x20 && c < 0x7f
}

fn ascii_lower_byte(int c) int {
   "The code of the lower-case letter, or `c` if it is no capital."
   ascii_is_upper(c) ? c + 0x20 : c
}

fn ascii_upper_byte(int c) int {
   "The code of the capital, or `c` if it is no lower-case letter."
   ascii_is_lower(c) ? c - 0x20 : c
}

fn ascii_only(str s) bool {
   "Whether every byte is below 128."
   rt.str_is_ascii(s)
}

fn ascii_all_printable(str s) bool {
   "Whether every byte is visible ASCII or a space."
   _every_byte(s, _PRINTABLE)
}

fn ascii_all_alpha(str s) bool {
   "Whether `s` is not empty and holds only ASCII letters."
   s != "" && _every_byte(s, _ALPHA)
}

fn ascii_all_digit(str s) bool {
   "Whether `s` is not empty and holds only decimal digits."
   s != "" && _every_byte(s, _DIGIT)
}

fn ascii_all_alnum(str s) bool {
   "Whether `s` is not empty and holds only ASCII letters and digits."
   s != "" && _every_byte(s, _ALNUM)
}

fn ascii_all_space(str s) bool {
   "Whether `s` is not empty and holds only whitespace."
   s != "" && _every_byte(s, _SPACE)
}

@inline
fn _every_byte(str s, int class) bool {
   for offset in range(s.len) {
      def int c = rt.str_byte(s, offset)
      def bool belongs = match class {
         _PRINTABLE -> ascii_is_printable(c)
         _ALPHA -> ascii_is_alpha(c)
         _DIGIT -> ascii_is_digit(c)
         _ALNUM -> ascii_is_alnum(c)
         _SPACE -> ascii_is_space(c)
      }
      if !belongs { return false }
   }
   true
}
