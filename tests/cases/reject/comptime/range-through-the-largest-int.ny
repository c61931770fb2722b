def last = comptime { 9223372036854775806..9223372036854775807 } ;; error: largest
print(last.len)
