;; flags: --ownership-strict
;; The second pass reads what the first one moved.
fn drain() {
   def items = [1]
   for _ in 0..1 {
      def taken = items ;; error: move
      print(taken)
   }
}
