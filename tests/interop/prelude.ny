;; What the generated library starts with.

mut int passed = 0

@noinline
fn check(bool holds, int function) {
   if holds { passed += 1 } else { print(f"Nytrix got a wrong value in function {function}") }
}

@noinline
fn check_int(int given, int wanted, int function) { check(given == wanted, function) }

@noinline
fn check_u64(u64 given, u64 wanted, int function) { check(given == wanted, function) }

@noinline
fn check_f64(f64 given, f64 wanted, int function) { check(given == wanted, function) }

@noinline
fn check_bool(bool given, bool wanted, int function) { check(given == wanted, function) }

@noinline
fn check_cstr(cstr given, str wanted, int function) { check(given == wanted, function) }

@noinline
fn untyped(any value) any { value }

