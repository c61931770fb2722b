use std.os (args)
use "./greeting.ny" (greet)

fn main() int {
   def words = args()
   print(greet(words.len > 1 ? words[1] : "world"))
   0
}
