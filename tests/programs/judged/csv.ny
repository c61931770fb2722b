;; Decodes a text. Gives the rows as JSON, or encoded again.
use std.math.parse.data.csv as csv
use std.math.parse.data.json
use "./lib/quiz.ny"

answer_each(fn(words) {
   def sep = from_hex(words[1])
   def rows = csv.decode(from_hex(words[2]), sep)
   words[0] == "rows" ? json_encode(rows) : to_hex(csv.encode(rows, sep))
})
