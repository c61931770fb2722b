;; The arguments and the lines that this reads are in the Input pane.
use std.core

mut total = 0
mut line = input()
while line != nil {
   total += int(line)
   line = input()
}

def name = argc() > 1 ? argv(1) : "stranger"
print(f"{name}, your numbers add up to {total}")
