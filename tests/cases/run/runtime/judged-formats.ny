;; Format specs, against Python. judge.py writes the other files, and lists the same specs.
use std.core
use std.math.big

fn print_integer(n) {
   print(f"{n:+,}|{n:012,}|{n:#x}|{n:#012_X}|{n:*^#9o}|{n:=+12_b}|{n: d}|{n:.1f}|{n:.2e}")
}

fn print_float(x) {
   print(f"{x:.0f}|{x:.3f}|{x:+014,.2f}|{x:#.0e}|{x:.20e}|{x:E}|{x:g}|{x:.3g}|{x:#.3G}|{x:é<12.1%}")
}

for line in read_stdin().strip().split("\n") {
   def [kind, digits] = line.split(" ")
   if kind == "float" {
      print_float(atof(digits))
   } elif digits.len < 19 {
      print_integer(atoi(digits))
   } else {
      print_integer(bigint(digits))
   }
}
