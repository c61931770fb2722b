mut counter = 0
print(comptime { counter + 1 })
