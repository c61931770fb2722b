;; Checks that print what is wrong and go on, so that one run shows every mismatch.
module checks(shows, fails, opaque, finish)

mut int passed = 0

fn shows(any got, str want) {
   if repr(got) == want { passed += 1 } else { print(f"expected {want}, got {repr(got)}") }
}

fn fails(str words, fnptr action) {
   try {
      print(f"expected a panic with `{words}`, got {repr(action())}")
   } catch e {
      if str(e).contains(words) { passed += 1 } else { print(f"expected `{words}` in `{e}`") }
   }
}

;; Hides the type of a value, so that a call takes the general route and not an overload.
fn opaque(any x) any { x }

fn finish() { print(passed, "checks passed") }
