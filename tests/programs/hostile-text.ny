;; Input that costs a careless regex matcher quadratic or exponential time, and nesting that
;; overflows a recursive reader.
use std.core.regex as re
use std.math.parse.data.json

;; This matches anywhere, and puts a pattern under the step limit, which quadratic work would pass.
def limited = "(?=)"
def letters = "a" * 20000
def never = [
   "(a+)+b", "(a|aa)*b", "(a*)*b", "(|a)+b", "(?:a?){5}(?:a*?)*?b", ".*.*.*b", "(\\w+\\s?)+!",
   "a*+b", "(?:a|aa)++b", "(?:(?:a*+)*+a?)*+b", "(a{1,3}){2,}b",
]
for pattern in never {
   print(pattern, re.search(pattern, letters), re.search(limited + pattern, letters))
}
print(re.span(re.search(limited + "(?:é+)+b|c", "é" * 20000 + "c")))
print(re.matches("(?:a?){300}a{300}", "a" * 300))
;; Each match first looks at all the rest.
print(re.findall(limited + ".*b|a", letters).len, re.sub(limited + "a*+b|a", "", letters).len)

for pattern in ["(a+)+\\1b", "(?=(?:aa)*$)ab", "(a{1000}){1000}", "(?:){999999999}"] {
   try { print(re.search(pattern, letters)) } catch problem { print(problem) }
}

def nested = '[{"k":' * 200000 + "null" + "}]" * 200000
print(json_encode(json_decode(nested)) == nested)
print(json_decode(nested[:-1]), json_last_error())
