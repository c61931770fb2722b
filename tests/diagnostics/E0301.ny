fn repeat(str text, int times) str { text * times }
print(repeat("ab", "3"))
def int half = 0.5
print(half)
