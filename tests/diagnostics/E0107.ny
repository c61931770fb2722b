if true { print(1) }
print(2)
else { print(3) }
