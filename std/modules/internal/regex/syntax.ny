;; Parses a regular expression into a tree. Flags are applied here, so the tree has none.

use std.internal.regex.tree (Node, Place, UNBOUNDED)
use std.internal.regex.charset as charset

;; A flag: ASCII letters match in either case.
def int IGNORECASE = 1
;; A flag: `^` and `$` also match at the ends of each line.
def int MULTILINE = 2
;; A flag: `.` also matches a line feed.
def int DOTALL = 4

;; Groups nest at most this deep, so that no pattern can overflow the stack.
def int _DEEPEST = 100

struct Parser { str source, int at, int flags, int groups, list<int> open, dict<str, int> names }

fn _fail(Parser p, str problem) never {
   panic(f"invalid regex {repr(p.source)}: {problem} at position {p.at}")
}

;; The next character, or the empty string at the end.
fn _peek(Parser p) str { p.source.get(p.at, "") }

fn _next(Parser p) str {
   if _peek(p) == "" { _fail(p, "unexpected end") }
   p.at += 1
   p.source[p.at - 1]
}

fn _take(Parser p, str ascii) bool {
   if !rt.str_matches_at(p.source, rt.str_offset_of(p.source, p.at), ascii) { return false }
   p.at += ascii.len
   true
}

fn _take_digits(Parser p) str {
   def int start = p.at
   while _peek(p).ascii_digit() { p.at += 1 }
   if p.at - start > 9 { _fail(p, "number too large") }
   p.source[start:p.at]
}

fn _has(Parser p, int flag) bool { (p.flags & flag) != 0 }

fn parse(Parser p) Node {
   def Node tree = _choice(p, 0)
   if _peek(p) != "" { _fail(p, "unbalanced parenthesis") }
   tree
}

fn _choice(Parser p, int depth) Node {
   if depth > _DEEPEST { _fail(p, "groups nested too deeply") }
   def list<Node> options = [_sequence(p, depth)]
   while _take(p, "|") { options.append(_sequence(p, depth)) }
   options.len == 1 ? options[0] : Node.Choice(options)
}

fn _sequence(Parser p, int depth) Node {
   def list<Node> parts = []
   while _peek(p) != "" && _peek(p) != "|" && _peek(p) != ")" {
      if _counts(p) != nil { _fail(p, "nothing to repeat") }
      parts.append(_repeated(p, _atom(p, depth)))
   }
   Node.Sequence(parts)
}

fn _repeated(Parser p, Node atom) Node {
   def ?list<int> counts = _counts(p)
   if counts == nil { return atom }
   def [least, most] = counts
   match atom {
      Node.At(_) -> _fail(p, "nothing to repeat")
      _ -> nil
   }
   if least > most { _fail(p, "the least count exceeds the greatest") }
   if _take(p, "+") { return Node.Atomic(Node.Repeat(atom, least, most, true)) }
   Node.Repeat(atom, least, most, !_take(p, "?"))
}

;; Takes a quantifier and gives its two bounds. A brace that starts none is an ordinary character.
fn _counts(Parser p) ?list<int> {
   if _take(p, "*") { return [0, UNBOUNDED] }
   if _take(p, "+") { return [1, UNBOUNDED] }
   if _take(p, "?") { return [0, 1] }
   def int start = p.at
   if _take(p, "{") && _peek(p) != "}" {
      def str least = _take_digits(p)
      def str most = _take(p, ",") ? _take_digits(p) : least
      if _take(p, "}") { return [least.atoi(), most == "" ? UNBOUNDED : most.atoi()] }
   }
   p.at = start
   nil
}

fn _atom(Parser p, int depth) Node {
   def str symbol = _next(p)
   match symbol {
      "(" -> _group(p, depth + 1)
      "[" -> _class(p)
      "\\" -> _escape(p)
      "." -> _one_of(p, _has(p, DOTALL) ? [] : [0x0a, 0x0a], true)
      "^" -> Node.At(_has(p, MULTILINE) ? Place.LineStart : Place.TextStart)
      "$" -> Node.At(_has(p, MULTILINE) ? Place.LineEnd : Place.LastLineEnd)
      _ -> _one_of(p, [symbol.ord(), symbol.ord()], false)
   }
}

;; Groups

fn _group(Parser p, int depth) Node {
   if _take(p, "?:") { return _body(p, depth) }
   if _take(p, "?=") { return Node.Look(_body(p, depth), 0, false) }
   if _take(p, "?!") { return Node.Look(_body(p, depth), 0, true) }
   if _take(p, "?<=") { return _look_behind(p, _body(p, depth), false) }
   if _take(p, "?<!") { return _look_behind(p, _body(p, depth), true) }
   if _take(p, "?P=") { return _reference(p, p.names.get(_name(p, ")"), 0)) }
   if _take(p, "?P<") {
      def str name = _name(p, ">")
      if p.names.contains(name) { _fail(p, "two groups of one name") }
      p.names[name] = p.groups + 1
   } elif _take(p, "?") {
      return _inline_flags(p)
   }
   p.groups += 1
   p.open.append(p.groups)
   def Node inner = _body(p, depth)
   Node.Group(p.open.pop(), inner)
}

fn _body(Parser p, int depth) Node {
   def Node inner = _choice(p, depth)
   if !_take(p, ")") { _fail(p, "missing )") }
   inner
}

fn _name(Parser p, str closer) str {
   def int start = p.at
   while _peek(p).ascii_alnum() || _peek(p) == "_" { p.at += 1 }
   def str name = p.source[start:p.at]
   if name == "" || name[0].ascii_digit() || !_take(p, closer) { _fail(p, "bad group name") }
   name
}

fn _inline_flags(Parser p) Node {
   while true {
      def int flag = "ims".find(_next(p))
      if flag < 0 { _fail(p, "unknown extension") }
      p.flags = p.flags | (1 << flag)
      if _take(p, ")") { break }
   }
   Node.Sequence([])
}

fn _reference(Parser p, int number) Node {
   if number < 1 || number > p.groups { _fail(p, "reference to a group that is not there") }
   if p.open.contains(number) { _fail(p, "reference to a group from inside it") }
   Node.Reference(number, _has(p, IGNORECASE))
}

fn _look_behind(Parser p, Node inner, bool negated) Node {
   Node.Look(inner, _width(p, inner), negated)
}

fn _width(Parser p, Node node) int {
   match node {
      Node.Class(_) -> 1
      Node.At(_) -> 0
      Node.Look(_, _, _) -> 0
      Node.Group(_, inner) -> _width(p, inner)
      Node.Atomic(inner) -> _width(p, inner)
      Node.Repeat(inner, least, most, _) -> {
         def int width = _width(p, inner)
         if width > 0 && least != most { _fail(p, "a look-behind needs a fixed width") }
         min(least * width, 1 << 31)
      }
      Node.Sequence(parts) -> {
         mut int total = 0
         for part in parts { total = min(total + _width(p, part), 1 << 31) }
         total
      }
      Node.Choice(options) -> {
         def int width = _width(p, options[0])
         for option in options.drop(1) {
            if _width(p, option) != width { _fail(p, "a look-behind needs a fixed width") }
         }
         width
      }
      Node.Reference(_, _) -> _fail(p, "a look-behind needs a fixed width")
   }
}

;; Escapes and classes

fn _one_of(Parser p, list<int> bounds, bool negated) Node {
   Node.Class(charset.of_ranges(bounds, negated, _has(p, IGNORECASE)))
}

fn _escape(Parser p) Node {
   if _take(p, "A") { return Node.At(Place.TextStart) }
   if _take(p, "Z") { return Node.At(Place.TextEnd) }
   if _take(p, "b") { return Node.At(Place.WordEdge) }
   if _take(p, "B") { return Node.At(Place.NotWordEdge) }
   if _peek(p).ascii_digit() && _peek(p) != "0" { return _reference(p, _take_digits(p).atoi()) }
   _one_of(p, _escaped_bounds(p), false)
}

fn _escaped_bounds(Parser p) list<int> {
   def str letter = _next(p)
   match letter {
      "d", "w", "s" -> _shorthand(letter)
      "D", "W", "S" -> _complement(_shorthand(letter.lower()))
      _ -> [_escaped_code(p, letter)] * 2
   }
}

fn _escaped_code(Parser p, str letter) int {
   if letter == "0" { return _octal_code(p) }
   def int control = "abfnrtv".find(letter)
   if control >= 0 { return "\a\b\f\n\r\t\v".byte_at(control) }
   if !letter.ascii_alnum() { return letter.ord() }
   if letter != "x" && letter != "u" { _fail(p, f"unknown escape \\{letter}") }
   mut int code = 0
   for _ in range(letter == "x" ? 2 : 4) {
      if !_peek(p).ord().ascii_is_hex_digit() { _fail(p, "incomplete escape") }
      code = code * 16 + _next(p).parse_int(16)
   }
   code
}

;; Up to two more digits belong to `\0`.
fn _octal_code(Parser p) int {
   mut int code = 0
   for _ in range(2) {
      if _peek(p).ord().ascii_is_oct_digit() { code = code * 8 + _next(p).atoi() }
   }
   code
}

fn _shorthand(str letter) list<int> {
   match letter {
      "d" -> "09".to_bytes
      "w" -> "09AZ__az".to_bytes
      _ -> "\t\r  ".to_bytes
   }
}

;; The gaps around ranges that are in ascending order.
fn _complement(list<int> bounds) list<int> {
   def list<int> gaps = [0]
   for bound, at in bounds { gaps.append(at % 2 == 0 ? bound - 1 : bound + 1) }
   gaps.append(charset.LAST_CODE)
}

fn _class(Parser p) Node {
   def bool negated = _take(p, "^")
   def list<int> bounds = []
   ;; A `]` that comes first is a member.
   while bounds.len == 0 || !_take(p, "]") {
      def list<int> low = _member(p)
      if p.source[p.at:p.at + 2] == "-]" || !_take(p, "-") {
         bounds.extend(low)
         continue
      }
      def list<int> high = _member(p)
      if low[0] != low[-1] || high[0] != high[-1] || low[0] > high[0] { _fail(p, "bad range") }
      bounds.append(low[0]).append(high[0])
   }
   _one_of(p, bounds, negated)
}

fn _member(Parser p) list<int> { _take(p, "\\") ? _escaped_bounds(p) : [_next(p).ord()] * 2 }
