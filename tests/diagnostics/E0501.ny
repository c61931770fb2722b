@pure
fn double(int n) int {
   print(n)
   n * 2
}
print(double(2))
