;; A question is a line of words, and so is its answer. Text travels in hexadecimal.
module quiz(answer_each, from_hex, to_hex)

use std.math.bin

fn from_hex(str digits) str { digits.unhex.text }

fn to_hex(str text) str { text.hex }

fn answer_each(fnptr answer) {
   while true {
      def line = input()
      if line == nil { break }
      try { print(answer(line.split(" "))) } catch problem { print("panic:", problem) }
   }
}
