;; A dict remembers the order in which its keys came.
use std.core

def text = "one fish two fish red fish blue fish"

def counts = {}
for word in text.split(" ") {
   counts[word] = counts.get(word, 0) + 1
}

for word in counts.keys {
   def bar = "#" * counts[word]
   print(f"{word:<5}{bar}")
}
