;; exit: 3
use std.os (exit)

defer { print("no defer runs") }
print("flushed", end = "\n")
try { exit(3) } catch _ { print("not a panic") }
