;; A value that holds itself cannot become a constant.
def ring = comptime { knot() } ;; error: itself
fn knot() {
   def xs = []
   xs.append(xs)
}
