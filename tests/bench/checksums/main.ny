;; Scans a text for its numbers and words, packs it into bytes by runs, and takes two checksums.
use std.core

def int TOKENS = 60000
def int ROUNDS = 80

mut int seed = 20240229

fn random_below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn make_text() str {
   def list<str> words = ["let ", "buffer", " = ", "(", ");\n", "      ", "mississippi ", "# "]
   mut str text = ""
   for _ in range(TOKENS) {
      text += random_below(4) == 0 ? f"{random_below(100000)} " : words[random_below(8)]
   }
   text
}

fn scan(str text) int {
   mut int total = 0
   mut int at = 0
   while at < text.len {
      def int first = text.byte_at(at)
      if first >= 48 && first <= 57 {
         mut int number = 0
         while at < text.len && text.byte_at(at) >= 48 && text.byte_at(at) <= 57 {
            number = number * 10 + text.byte_at(at) - 48
            at += 1
         }
         total += number
      } elif first >= 97 && first <= 122 {
         while at < text.len && text.byte_at(at) >= 97 && text.byte_at(at) <= 122 { at += 1 }
         total += 1
      } else {
         at += 1
      }
   }
   total
}

;; Writes a length and a byte for each run, and gives the size of that.
fn pack(str text, int salt, bytes packed) int {
   mut int size = 0
   mut int at = 0
   while at < text.len {
      def int byte = text.byte_at(at)
      mut int run = 1
      while run < 255 && at + run < text.len && text.byte_at(at + run) == byte { run += 1 }
      packed[size] = run
      packed[size + 1] = (byte + salt) & 255
      size += 2
      at += run
   }
   size
}

fn crc_table() list<int> {
   def list<int> table = []
   for byte in range(256) {
      mut int entry = byte
      for _ in range(8) { entry = (entry & 1) == 1 ? (entry >> 1) ^^ 0xedb88320 : entry >> 1 }
      table.append(entry)
   }
   table
}

fn crc(list<int> table, bytes data, int size) int {
   mut int state = 0xffffffff
   for at in range(size) { state = table[(state ^^ data[at]) & 255] ^^ (state >> 8) }
   state ^^ 0xffffffff
}

fn adler(bytes data, int size) int {
   mut int low = 1
   mut int high = 0
   for at in range(size) {
      low = (low + data[at]) % 65521
      high = (high + low) % 65521
   }
   (high << 16) | low
}

fn main() {
   def str text = make_text()
   def list<int> table = crc_table()
   def bytes packed = bytes(text.len * 2)
   mut int scanned = 0
   mut int digest = 0
   for round in range(ROUNDS) {
      scanned += scan(text)
      def int size = pack(text, round, packed)
      digest = (digest * 31 + crc(table, packed, size) + adler(packed, size)) & 0xffffffff
   }
   print(scanned)
   print(digest)
}
