;; exit: 1
;; stderr: Test failed: unreachable
use std.core.test (fail)

print("before")
fail("unreachable")
