;; A literal separator of one byte takes a path of its own, which must agree with the general one.
use std.core

def str comma = ",".strip()
for text in ["", ",", "a", ",a,,é,", "a field longer than a word,and another one,x"] {
   print(repr(text.split(",")), split(text, sep = ",") == text.split(comma))
}
print(repr("aébéc".split("é")))
