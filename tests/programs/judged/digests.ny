use std.math.crypto.hash
use "./lib/quiz.ny"

answer_each(fn(words) {
   def data = from_hex(words[0])
   f"{sha256_hex(data)} {sha512(data)}"
})
