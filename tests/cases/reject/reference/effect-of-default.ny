;; A call that omits an argument has the effects of the default.
fn ask() { print("asking")  1 }
fn scaled(factor = ask()) { factor * 2 }
@pure fn two() { scaled() } ;; error: `io`
