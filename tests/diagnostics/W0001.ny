fn main() {
   def width = 3
   print("done")
}
