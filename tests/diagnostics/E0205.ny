def count = 0
count += 1
print(count)
