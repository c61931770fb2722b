print(comptime {
   def d = {}
   def key = [1]
   d[key] = 5
   key.append(2)
   d
})
