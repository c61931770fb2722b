;; Checks for tests. One that fails is no panic: it reports to standard error and exits with 1.
;; After a plain `use`, `assert_eq` is still that of `std.core`, which panics; import this one by name.

fn fail(any message) never {
   "Reports the caller's line and `message`, and ends the program with status 1."
   rt.report_current_site()
   eprint("Test failed:", message)
   rt.exit(1)
}

fn _check(bool passed, any message, any got, str relation, any other) int {
   if !passed { fail(f"{message}: expected {relation}{repr(other)}, got {repr(got)}") }
   0
}

fn assert_eq(any got, any want, any message = "assert eq failed") int {
   "Fails unless `got == want`."
   _check(got == want, message, got, "", want)
}

fn assert_ne(any got, any other, any message = "assert ne failed") int {
   "Fails unless `got != other`."
   _check(got != other, message, got, "anything but ", other)
}

fn assert_gt(any got, any bound, any message = "assert gt failed") int {
   "Fails unless `got > bound`."
   _check(got > bound, message, got, "more than ", bound)
}

fn assert_lt(any got, any bound, any message = "assert lt failed") int {
   "Fails unless `got < bound`."
   _check(got < bound, message, got, "less than ", bound)
}

fn assert_approx_eq(
   number got,
   number want,
   number epsilon = 0.000001,
   any message = "assert approx eq failed",
) int {
   "Fails unless `got` is within `epsilon` of `want`."
   _check(abs(got - want) <= epsilon, message, got, f"within {epsilon} of ", want)
}
