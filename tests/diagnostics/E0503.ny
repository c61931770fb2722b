;; flags: --safe-mode
fn main() {
   def block = malloc(8)
   store32(block, 1, 6)
   free(block)
}
