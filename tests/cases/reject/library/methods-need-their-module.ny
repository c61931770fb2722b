use std.os

print("a".hex) ;; error: hex
