;; Expansion without an end is an error, not a hang.
comptime template forever(n) { comptime emit forever(n) } ;; error: deep
comptime emit forever(1)
