;; Regular expressions with the syntax and the choice of match of Python's `re` in ASCII mode, over
;; code points. A `pattern` is a string or what `compile` gives.
;;
;; A call takes time linear in the text, unless the pattern has a back-reference or a look-around.
;; With one of those it panics after ten million steps, and a thousand more for each byte of text.

use std.internal.regex.syntax (IGNORECASE, MULTILINE, DOTALL)
use std.internal.regex.syntax (IGNORECASE as I, MULTILINE as M, DOTALL as S)
use std.internal.regex.matcher as matcher
use std.internal.regex.program as program

def int _CACHE_SIZE = 64

;; Recent patterns by their flags and source, so that a loop need not call `compile` itself.
mut ?dict _cache = nil

fn compile(any pattern, int flags = 0) program.regex {
   "The compiled pattern; one that is compiled already keeps its flags. Panics if it is malformed."
   if !is_str(pattern) { return pattern }
   def dict cache = _cache ?? {}
   _cache = cache
   def str key = f"{flags} {rt.as_str(pattern)}"
   if !cache.contains(key) {
      if cache.len == _CACHE_SIZE { cache.clear() }
      cache[key] = program.compile(pattern, flags)
   }
   cache[key]
}

;; Matching

fn _search(any pattern, str text, int flags) matcher.Search {
   matcher.search(compile(pattern, flags), text, false)
}

fn search(any pattern, str text, int flags = 0) any {
   "The leftmost match, or nil."
   matcher.next_match(_search(pattern, text, flags))
}

fn match_start(any pattern, str text, int flags = 0) any {
   "The match at the start of the text, or nil."
   matcher.match_at_start(_search(pattern, text, flags))
}

fn fullmatch(any pattern, str text, int flags = 0) any {
   "The match of the whole text, or nil."
   matcher.match_at_start(matcher.search(compile(pattern, flags), text, true))
}

fn matches(any pattern, str text, int flags = 0) bool {
   "Whether the whole text matches."
   !is_none(fullmatch(pattern, text, flags))
}

fn contains(str text, any pattern, int flags = 0) bool {
   "Whether some part of the text matches. Here the text comes first."
   !is_none(search(pattern, text, flags))
}

fn finditer(any pattern, str text, int flags = 0) list {
   "The matches that do not overlap. After an empty one the search moves on by one."
   def matcher.Search all = _search(pattern, text, flags)
   def list found = []
   while true {
      def ?matcher.regex_match m = matcher.next_match(all)
      if m == nil { break }
      found.append(m)
   }
   found
}

fn findall(any pattern, str text, int flags = 0) list {
   "For each match: its text if there are no groups, the group if there is one, else their list."
   def matcher.Search all = _search(pattern, text, flags)
   def list found = []
   while true {
      def ?matcher.regex_match m = matcher.next_match(all)
      if m == nil { break }
      found.append(_findings(m))
   }
   found
}

fn _findings(matcher.regex_match m) any {
   def int last = m._regex._groups
   if last <= 1 { return _group(m, last) ?? "" }
   def list parts = list(last)
   for number in 1..last { parts.append(_group(m, number) ?? "") }
   parts
}

;; Rewriting

fn split(any pattern, str text, int maxsplit = 0, int flags = 0) list {
   "The pieces between the matches, with the groups of each match between them."
   def matcher.Search all = _search(pattern, text, flags)
   def list pieces = []
   mut int from = 0
   for _ in range(_most(maxsplit)) {
      def ?matcher.regex_match m = matcher.next_match(all)
      if m == nil { break }
      pieces.append(rt.str_span(text, from, m._offsets[0])).extend(groups(m))
      from = m._offsets[1]
   }
   pieces.append(rt.str_span(text, from, text.len))
}

fn sub(any pattern, str repl, str text, int count = 0, int flags = 0) str {
   "Replaces `count` matches, or all for 0. In `repl`, `\\1` and `\\g<name>` insert a group."
   def matcher.Search all = _search(pattern, text, flags)
   def rt.Text out = rt.text_new()
   mut int from = 0
   for _ in range(_most(count)) {
      def ?matcher.regex_match m = matcher.next_match(all)
      if m == nil { break }
      rt.text_span(out, text, from, m._offsets[0])
      _expand(out, repl, m)
      from = m._offsets[1]
   }
   rt.text_span(out, text, from, text.len)
   rt.text_finish(out)
}

fn _most(int limit) int { limit == 0 ? rt.MAX_INT : limit }

fn _expand(rt.Text out, str repl, matcher.regex_match m) {
   mut int from = 0
   mut int slash = repl.find("\\")
   while slash >= 0 {
      rt.text_str(out, repl[from:slash])
      from = _expand_escape(out, repl, slash + 1, m)
      slash = repl.find_from("\\", from)
   }
   rt.text_str(out, repl[from:])
}

;; Writes what the escape at `at` stands for, and gives the position after it.
fn _expand_escape(rt.Text out, str repl, int at, matcher.regex_match m) int {
   def str letter = repl.get(at, "")
   if letter.ascii_digit() {
      def int stop = repl[at:at + 2].ascii_digit() ? at + 2 : at + 1
      rt.text_str(out, group(m, repl[at:stop].atoi()) ?? "")
      return stop
   }
   if repl[at:at + 2] == "g<" {
      def int stop = repl.find_from(">", at)
      if stop < 0 { panic(f"missing > in the replacement {repr(repl)}") }
      def str name = repl[at + 2:stop]
      rt.text_str(out, group(m, name.ascii_digit() ? name.atoi() : name) ?? "")
      return stop + 1
   }
   def int control = letter == "" ? -1 : "\\nrt".find(letter)
   rt.text_str(out, control < 0 ? "\\" + letter : "\\\n\r\t"[control])
   at + 1
}

fn escape(str s) str {
   "`s` with a backslash before each ASCII character other than letters, digits and `_`."
   def rt.Text out = rt.text_new()
   for offset in range(s.len) {
      def int byte = rt.str_byte(s, offset)
      if byte < 0x80 && !matcher.is_word(byte) { rt.text_str(out, "\\") }
      rt.text_byte(out, byte)
   }
   rt.text_finish(out)
}

;; The parts of a match

fn _number(matcher.regex_match m, any g) int {
   def int number = is_str(g) ? m._regex._names.get(g, -1) : g
   if number < 0 || number > m._regex._groups { panic(f"the regex has no group {repr(g)}") }
   number
}

fn start(matcher.regex_match m, any g = 0) int {
   "Where the group `g` starts; -1 if it took no part. `g` is a number or a name, and 0 is all."
   matcher.position(m, 2 * _number(m, g))
}

fn end(matcher.regex_match m, any g = 0) int {
   "The position after the group; -1 if it took no part."
   matcher.position(m, 2 * _number(m, g) + 1)
}

fn span(matcher.regex_match m, any g = 0) list {
   "`[start(m, g), end(m, g)]`."
   [start(m, g), end(m, g)]
}

fn group(matcher.regex_match m, any g = 0) any {
   "The text of the group; nil if it took no part."
   _group(m, _number(m, g))
}

fn _group(matcher.regex_match m, int number) ?str {
   def int from = m._offsets[2 * number]
   from < 0 ? nil : rt.str_span(m._subject, from, m._offsets[2 * number + 1])
}

fn groups(matcher.regex_match m) list {
   "The text of each group from 1 up."
   def list parts = []
   for number in 1..m._regex._groups { parts.append(_group(m, number)) }
   parts
}
