;; The collector: precise, non-moving mark and sweep. An object is marked by giving it the number
;; of the collection, so no mark is ever cleared. The work list lies just above the heap.

def int KIND_TUPLE = 7
def int KIND_BUFFER = 8
def int LEAST_ALLOWANCE = 0x400000

mut int epoch = 1
;; The bytes that may be allocated before the next collection: as many as the last one kept.
mut int allowance = 0x400000

@noinline
fn collect() {
   epoch = epoch % (PERMANENT - 1) + 1
   def int kept = heap_end == 0 ? 0 : mark_from_roots()
   allowance = kept < LEAST_ALLOWANCE ? LEAST_ALLOWANCE : kept
   sort_spans()
}

;; Gives the bytes of all that it marked.
fn mark_from_roots() int {
   def int mark = epoch
   def int bottom = heap_end
   mut int top = bottom
   mut int limit = bottom
   mut int kept = 0
   mut int at = ptr_to_int(roots_start())
   mut int stop = ptr_to_int(roots_end())
   while true {
      for(mut int word = at word < stop word += 8){
         def int bits = peek64(int_to_ptr(word))
         if (bits & 7) != 0 || bits == 0 { continue }
         def ptr object = int_to_ptr(bits)
         if peek8(object) == mark || peek8(object) == PERMANENT { continue }
         poke8(object, mark)
         poke8(span_of(object) + 12, mark)
         kept += peek32(span_of(object) + 4)
         if top == limit {
            limit += PAGE
            if !reach(limit) { out_of_memory() }
         }
         poke32(int_to_ptr(top), bits)
         top += 4
      }
      if top == bottom { return kept }
      top -= 4
      def ptr next = peek_ptr(int_to_ptr(top))
      def int kind = peek32(next + 4)
      if kind == KIND_TUPLE || kind == KIND_BUFFER {
         at = ptr_to_int(next) + 16
         stop = at + peek64(next + 8) * 8
      } else {
         at = ptr_to_int(next) + peek8(next + 1) * 8
         stop = at + peek16(next + 2) * 8
      }
   }
}

;; Joins the spans that hold nothing into free ones, and leaves the other pages to be swept.
fn sort_spans() {
   fill_memory(free_cells(0), 0, CLASSES * 4)
   fill_memory(unswept_pages(0), 0, CLASSES * 4)
   free_spans = nil
   mut ptr last_free = nil
   mut int at = first_span()
   while at < heap_end {
      def ptr span = int_to_ptr(at)
      def int pages = peek32(span)
      def int cell_size = peek32(span + 4)
      at += pages * PAGE
      if cell_size != 0 && (peek8(span + 12) == epoch || peek16(span + 14) != 0) {
         poke8(span + 12, epoch)
         if cell_size <= LARGEST_CELL {
            poke_ptr(span + 8, peek_ptr(unswept_pages(class_of(cell_size))))
            poke_ptr(unswept_pages(class_of(cell_size)), span)
         }
      } elif last_free && last_free + peek32(last_free) * PAGE == span {
         poke32(last_free, peek32(last_free) + pages)
      } else {
         start_span(span, pages, 0, nil)
         if last_free { poke_ptr(last_free + 8, span) } else { free_spans = span }
         last_free = span
      }
   }
}
