;; 64-bit cells of raw memory. Threads never change turns inside the library, so plain loads and
;; stores are atomic. `offset` is in bytes.

fn atomic_i64(int initial = 0) ptr {
   "A new cell, for the program to free."
   def ptr cell = malloc(8)
   if !cell { panic("out of memory") }
   store64_i(cell, initial)
   cell
}

fn atomic_free(ptr p) {
   "Frees a cell."
   free(p)
}

fn atomic_load(ptr p, int offset = 0) int {
   "The value of a cell."
   ;; The loop around this may be waiting for a thread of C's, and then has no poll of its own.
   if rt.has_callbacks() { rt.poll() }
   load64_i(p, offset)
}

fn atomic_store(ptr p, int v, int offset = 0) {
   "Writes a cell."
   store64_i(p, v, offset)
}

fn atomic_exchange(ptr p, int v, int offset = 0) int {
   "Writes a cell, and gives the value before."
   def int before = atomic_load(p, offset)
   atomic_store(p, v, offset)
   before
}

fn atomic_add(ptr p, int n = 1, int offset = 0) int {
   "Adds to a cell, and gives the value before."
   def int before = atomic_load(p, offset)
   atomic_store(p, before + n, offset)
   before
}

fn atomic_sub(ptr p, int n = 1, int offset = 0) int {
   "Subtracts from a cell, and gives the value before."
   atomic_add(p, -n, offset)
}

fn atomic_compare_exchange(ptr p, int expected, int desired, int offset = 0) bool {
   "Writes `desired` if the cell holds `expected`, and tells whether it did."
   if atomic_load(p, offset) != expected { return false }
   atomic_store(p, desired, offset)
   true
}
