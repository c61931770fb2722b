;; Gives the spans of the groups: of the match of the whole text, and then of every match.
use std.core.regex as re
use "./lib/quiz.ny"

fn spans(m) str {
   if m == nil { return "none" }
   range(re.groups(m).len + 1).map(fn(g) { f"{re.start(m, g)}:{re.end(m, g)}" }).join(",")
}

answer_each(fn(words) {
   def [pattern, text] = words.map(from_hex)
   ([re.fullmatch(pattern, text)] + re.finditer(pattern, text)).map(spans).join(" ")
})
