;; flags: --strict-types
fn next(any n) { n + 1 }
print(next(1))
