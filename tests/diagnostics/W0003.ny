fn main() {
   mut count = 0
   def bump = fn() { count += 1 }
   bump()
   print(count)
}
