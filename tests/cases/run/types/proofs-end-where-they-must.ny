fn through_a_cast(int i) { if u8(i) >= 0 && u8(i) < 3 { print(range_proven(i, 0, 2)) } }
through_a_cast(256)

fn after_a_pop(list<int> xs, int i) {
   if i >= 0 && i < xs.len && xs.pop() > 0 { print(index_proven(xs, i)) }
}
after_a_pop([1], 0)

fn after_a_defer(int i) {
   if i >= 0 && i < 3 {
      {
         defer { i = 100 }
         print(range_proven(i, 0, 2))
      }
      print(range_proven(i, 0, 2))
   }
}
after_a_defer(1)

mut shared = [1, 2, 3]
fn after_a_store(int i) {
   if i >= 0 && i < shared.len {
      shared = []
      print(index_proven(shared, i))
   }
}
after_a_store(1)
