;; flags: --ownership-strict
;; A handler can run after any move in its `try`.
fn recover() {
   def items = [1]
   try {
      def taken = items
      panic(taken)
   } catch {
      print(items) ;; error: move
   }
}
