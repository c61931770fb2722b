;; flags: --ownership-strict
fn main() {
   def first = [1, 2]
   def second = first
   print(first, second)
}
