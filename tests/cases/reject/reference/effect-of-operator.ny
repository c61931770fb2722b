;; A declared operator brings the effects of its function.
struct Loud {
   int n
   fn plus(self a, self b) int { print("adding")  a.n + b.n }
   operator + self: int = plus
}
@pure fn twice(Loud x) { x + x } ;; error: `io`
