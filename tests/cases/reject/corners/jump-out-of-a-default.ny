fn first(r, n = r?) { n } ;; error: default
fn second(n = if argc() > 0 { return 5 } else { 1 }) { n } ;; error: default
layout record Slot { i32 size = if argc() > 0 { break } else { 1 } } ;; error: default
fn third() { while true { print(Slot().size) } }
print(first(ok(1)), second(), third())
