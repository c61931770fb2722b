;; The output pane understands a terminal's escape sequences for colour and emphasis.
use std.core

fn styled(str codes, str text) str { "\x1b[" + codes + "m" + text + "\x1b[0m" }

print(styled("1", "bold"), styled("3", "italic"), styled("4", "underlined"))
print(styled("31", "red"), styled("32", "green"), styled("34", "blue"))

for row in 0..7 {
   mut line = ""
   for column in 0..31 {
      line += styled(f"48;2;{column * 8};{row * 32};{255 - column * 6}", " ")
   }
   print(line)
}
