def dict<str, int> stock = {"nuts": 3}
fn report(str name) str {
   def count = stock[name]
   if count == nil { return "none" }
   str(count + 1)
}
def list<int> empty = []
empty.pop()
print(report("nuts"), report("bolts"), empty.pop() ?? 5)
layout shape Order derive(zero, debug_str) { str dish = "soup" }
print(Order_debug_str(Order_zero()))
