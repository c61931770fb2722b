def total = 3
print(total, totl)
print(basename("a/b"))
let half = total / 2
