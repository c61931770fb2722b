;; Decodes a text. Gives it encoded again, or where it went wrong.
use std.math.parse.data.json
use "./lib/quiz.ny"

answer_each(fn(words) {
   def outcome = json_try_decode(from_hex(words[0]))
   outcome.ok ? json_encode(outcome.value) : f"error {outcome.pos} {outcome.error}"
})
