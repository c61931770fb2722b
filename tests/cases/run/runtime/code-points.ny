;; Indexing by code point, in strings long enough to be indexed through landmarks.
use std.core

def pieces = ["a", "é", "€", "😀", "\xff"]
for count in [15, 16, 17, 32, 100] {
   def characters = range(count).map(fn(i) { pieces[i * 3 % 7 % 5] })
   def text = join(characters)
   def indexed = range(count).map(fn(i) { text[i] })
   print(text.utf8_len, indexed == characters, text[3:-2] == join(characters[3:-2]))
}

;; A literal keeps its landmarks through collections.
fn literal() { "αβγδεζηθικλμνξοπρστυφχψω, then some more" }
print(literal()[20], range(50).map(str).len, literal()[23], literal().find("then"), literal()[::-9])

;; Overlong, surrogate, too large and cut short: each byte counts as one.
def invalid = ["\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xf0\x9f\x98"]
print(invalid.map(utf8_len))
def edges = [0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff]
print(edges.map(fn(code) { [chr(code).len, ord(chr(code)) - code] }))
