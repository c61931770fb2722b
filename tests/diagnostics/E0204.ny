fn main() {
   def side = 3
   def side = 4
   print(side)
}
