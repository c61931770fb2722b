;; Specs on values that are not numbers, and specs that do not suit.
use std.core

fn hide(any x) any { x }
def word = hide("héllo")
print(f"{word:.2}|{word:07}|{hide(true):>6}|{hide(nil):^7s}|{hide(8364):3c}|{hide(2.0):4}")

fn refused(format) {
   try { return format() } catch e { return e.contains("format spec") }
}
print(refused(fn() { f"{word:d}" }), refused(fn() { f"{word:+}" }), refused(fn() { f"{word:=9}" }))
print(refused(fn() { f"{hide(1.5):x}" }), refused(fn() { f"{hide(1):.2}" }))
print(refused(fn() { f"{hide(1):,x}" }), refused(fn() { f"{hide(-1):c}" }))
