;; exit: 1
;; stderr: failed-check.ny:6:1: Test failed: unreachable
use std.core.test (fail)

print("before")
fail("unreachable")
