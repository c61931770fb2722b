def pair = (1, 2)
def low, high = pair
print(low, high)
