def SIZE = comptime {
   print("working out the size")
   4
}
print(SIZE)
