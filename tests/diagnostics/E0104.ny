print(0b102)
print("\u{110000}")
