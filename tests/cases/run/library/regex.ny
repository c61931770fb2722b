;; Regular expressions: the corners of the syntax, long texts, and patterns that are refused.
use std.core.regex as re
use "./lib/checks.ny"

shows([re.findall("[]a-]+", "a]-b"), re.findall("a{,2}{", "aaa{"), re.findall("[\\D]", "1é")],
   '[["a]-"], ["aa{"], ["é"]]')
shows([re.matches("a*+a", "aa"), re.matches("(a*)*", "aa"), re.matches("(|a)+", "aa")],
   "[false, true, true]")
shows([re.groups(re.search("(?=(a))a|(b)", "a")), re.groups(re.search("(?!(a))b", "ab"))],
   '[["a", nil], [nil]]')
shows([re.findall("(a)|b", "ab"), re.matches("(?is)(a).\\1", "a\nA"), re.contains("a\n", "a$")],
   '[["a", ""], true, true]')
shows([re.findall("(?<=é|\\x61)\\u00fc", "éüaüü").len, re.match_start("\\B", "a")], "[2, nil]")
shows(re.sub("(a)(x)?", "[\\2\\g<0>\\n\\\\]", "ba"), repr("b[a\n\\]"))
shows([re.split("(,)|;", "a,b;c"), re.escape("_\n")], repr([["a", ",", "b", nil, "c"], "_\\\n"]))

def word = re.compile("(?P<w>b)", re.IGNORECASE)
def m = re.finditer(word, "aB", re.DOTALL)[0]
shows([word, m, re.start(m, "w"), re.end(m, 1), re.span(m), re.group(m, "w")],
   '[<regex (?P<w>b)>, <match 1..2>, 1, 2, [1, 2], "B"]')
shows(re.end(re.fullmatch("(?:a|b)*", "ab" * 20000)), "40000")
shows([re.matches("\\0123", "\n3"), re.matches("\\08", "\x008")], "[true, true]")
;; A byte that is not valid UTF-8 is one code point, in either direction.
shows([re.findall("(?<=\xc3).", "é\xc3a"), re.findall("(.)\\1", "\xc3é")], '[["a"], []]')
shows(re.findall(".*é", "é\x80é\x80"), repr(["é\x80é"]))
fails("no group", fn() { re.group(m, 2) })
fails("no group", fn() { re.sub("a", "\\g<x>", "a") })

def malformed = [
   "a)", "a**", "^*", "a{2,1}", "[b-a]", "[\\d-z]", "\\", "\\q", "\\x1", "\\2(a)", "(a\\1)", "(?z)",
   "(?<=a+)", "(?<=a|bc)", "(?P<1>a)", "(?P<n>a)(?P<n>b)", "(?P=n)", "a{9999999999}", "(" * 200,
]
for pattern in malformed { fails("invalid regex", fn() { re.compile(pattern) }) }
finish()
