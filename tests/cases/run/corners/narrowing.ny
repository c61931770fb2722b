struct Link { int n }
def ?int limit = 3
if limit != nil {
   def int sure = limit
   print(sure)
}
fn total(?int start) int {
   mut ?int sum = start
   if sum == nil { return 0 }
   for i in 1..3 {
      def int before = sum
      sum = before + i
   }
   sum
}
def dict<str, int> stock = {}
def count = stock["nuts"]
print(total(1), count == nil)
def ?Link link = nil
try { print(link.n) } catch e { print(e) }
