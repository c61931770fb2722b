use std.core.str
def text = comptime { Builder() } ;; error: builder
print(text)
