def flags = argc()
print(flags << 1 + 2)
