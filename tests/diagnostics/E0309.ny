def low, high = 1, 2, 3
print(low, high)
