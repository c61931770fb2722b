;; Reading a decimal and printing it shortest, against Python. judge.py writes the other files.
use std.core

for line in read_stdin().strip().split("\n") { print(atof(line)) }
