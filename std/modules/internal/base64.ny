;; Base64, as in RFC 4648.

def str _ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

fn encode(str data) str {
   def rt.Text text = rt.text_new()
   for at in range(0, data.len, 3) {
      def int group = (data.byte_at(at) << 16) | (data.byte_at(at + 1) << 8) | data.byte_at(at + 2)
      def int digits = min(data.len - at, 3) + 1
      for digit in range(digits) {
         rt.text_byte(text, rt.str_byte(_ALPHABET, (group >> (18 - 6 * digit)) & 63))
      }
      rt.text_fill(text, "=", 4 - digits)
   }
   rt.text_finish(text)
}

fn decode(str text) list {
   def list<int> digit_of = [-1] * 256
   for digit in range(64) { digit_of[rt.str_byte(_ALPHABET, digit)] = digit }
   def list data = []
   mut int pending = 0
   mut int pending_bits = 0
   for offset in range(text.len) {
      def int digit = digit_of[rt.str_byte(text, offset)]
      if digit < 0 { continue }
      pending = (pending << 6) | digit
      pending_bits += 6
      if pending_bits >= 8 {
         pending_bits -= 8
         data.append((pending >> pending_bits) & 0xff)
      }
   }
   data
}
