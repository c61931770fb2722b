;; A search finds the same once the matcher remembers its failures. The spans are those of Python.
use std.core.regex as re
use "./lib/checks.ny"

;; An alternative that never matches, at such a cost that the remembering starts.
def costly_miss = "(?:|){10}.*!|"

fn spans(str pattern, str text) list {
   def m = re.search(pattern, text)
   m == nil ? [] : range(re.groups(m).len + 1).map(fn(g) { re.span(m, g) })
}

fn finds(str pattern, str text, str want) {
   shows(spans(pattern, text), want)
   shows(spans(costly_miss + pattern, text), want)
}

finds("(a*)*b", "aab", "[[0, 3], [2, 2]]")
finds("(|a)+b", "aab", "[[0, 3], [2, 2]]")
finds("(?:(a*?)*)+?$", "aa", "[[0, 2], [2, 2]]")
finds("((a|)*b?)*c", "abac", "[[0, 4], [3, 3], [3, 3]]")
finds("(?:(^)|a)+$", "a", "[[0, 1], [0, 0]]")
finds("(a|){2,3}b", "ab", "[[0, 2], [1, 1]]")
finds("a*+a|b", "aaab", "[[3, 4]]")
finds("(?:a|ab)++c", "aabac", "[[3, 5]]")
finds("(?:(?:a?+b)*+a)?+c", "ababbc", "[[5, 6]]")
finds("a*(?=(a*)b)a", "aaab", "[[0, 3], [2, 3]]")
finds("(?:(?!ab).)*b", "aabb", "[[2, 4]]")
finds("(?<=é.)x*y", "aé😀xxy", "[[3, 6]]")
finish()
