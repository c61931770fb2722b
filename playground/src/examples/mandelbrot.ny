;; Each character shows how soon its point escapes under z -> z * z + c.
use std.core

def SHADES = " .,:;-=+*%#@"
def LIMIT = 55

fn escape_time(f64 c_re, f64 c_im) int {
   mut re = 0.0
   mut im = 0.0
   mut steps = 0
   while steps < LIMIT && re * re + im * im <= 4.0 {
      def next_re = re * re - im * im + c_re
      im = 2.0 * re * im + c_im
      re = next_re
      ++steps
   }
   steps
}

for row in -12..12 {
   mut line = ""
   for column in -42..12 {
      line += SHADES[escape_time(float(column) / 20.0, float(row) / 10.0) / 5]
   }
   print(line)
}
