;; The encodings of RFC 4648. An alphabet has 16, 32 or 64 characters.

def str BASE16 = "0123456789ABCDEF"
def str BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
def str BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
def str BASE64_URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

fn encode(str data, str alphabet) str {
   def int width = rt.trailing_zeros(alphabet.len)
   def rt.Text text = rt.text_new()
   for(mut bit = 0 bit < data.len * 8 bit += width){
      def int pair = (data.byte_at(bit / 8) << 8) | data.byte_at(bit / 8 + 1)
      def int digit = (pair >> (16 - width - bit % 8)) & (alphabet.len - 1)
      rt.text_byte(text, rt.str_byte(alphabet, digit))
   }
   while rt.text_size(text) * width % 8 != 0 { rt.text_str(text, "=") }
   rt.text_finish(text)
}

;; Skips what is not in the alphabet. The alphabets that have only capitals take either case.
fn decode(str text, str alphabet) list {
   def int width = rt.trailing_zeros(alphabet.len)
   def str digits = width < 6 ? text.upper() : text
   def list<int> value_of = [-1] * 256
   for value in range(alphabet.len) { value_of[rt.str_byte(alphabet, value)] = value }
   def list data = []
   mut int pending = 0
   mut int pending_bits = 0
   for offset in range(digits.len) {
      def int value = value_of[rt.str_byte(digits, offset)]
      if value < 0 { continue }
      pending = (pending << width) | value
      pending_bits += width
      if pending_bits >= 8 {
         pending_bits -= 8
         data.append((pending >> pending_bits) & 0xff)
      }
   }
   data
}
