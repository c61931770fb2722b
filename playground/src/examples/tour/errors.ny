;; A failure that you expect is a Result. `?` hands an `err` to the caller.
use std.core

fn number(str text) Result<int, str> {
   text.ascii_digit() ? ok(int(text)) : err(f"{text} is not a number")
}

fn doubled(str text) Result<int, str> {
   def value = number(text)?
   ok(value * 2)
}

for text in ["21", "many"] {
   match doubled(text) {
      ok(value) -> print(value)
      err(reason) -> print(reason)
   }
}

;; A bug is a panic. Try it: take away the `try`, and follow the link in the output.
try { panic("out of tea") } catch problem { print(f"caught: {problem}") }
