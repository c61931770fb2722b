;; The collector: precise, non-moving mark and sweep. An object is marked by giving it the number
;; of the collection, so no mark is ever cleared. The work list lies just above the heap.

def int KIND_TUPLE = 7
def int KIND_BUFFER = 8
def int LEAST_ALLOWANCE = 0x80000
def int AMPLE_ALLOWANCE = 0x400000

mut int epoch = 1
;; The bytes that may be allocated before the next collection.
mut int allowance = 0x80000

;; A large heap may double. A small one may grow ninefold, which makes collecting it cheap, and yet
;; lets a program that keeps little work within the processor's cache.
@noinline
fn collect() {
   epoch = epoch == PERMANENT - 1 ? 1 : epoch + 1
   end_runs()
   if heap_end != 0 { mark_from(ptr_to_int(roots_start()), ptr_to_int(roots_end())) }
   if has_lock() { mark_other_threads() }
   def int kept = sort_spans() + (ptr_to_int(roots_end()) - ptr_to_int(roots_start()))
   allowance = int_max(int_max(kept, LEAST_ALLOWANCE), int_min(kept * 8, AMPLE_ALLOWANCE))
}

;; What is left of a run may hold any bytes, and a sweep would read them as marks.
fn end_runs() {
   for(mut class = 0 class < CLASSES ++class){
      def ptr run = run_of(class)
      def int left = ptr_to_int(peek_ptr(run + WORD) - ptr_to_int(peek_ptr(run)))
      if left != 0 { fill_memory(peek_ptr(run), 0, left) }
      poke_ptr(run, nil)
      poke_ptr(run + WORD, nil)
      poke_ptr(unswept_pages(class), nil)
   }
}

;; Marks all that the values between two addresses reach.
fn mark_from(int first_root, int end_of_roots) {
   def int mark = epoch
   def int bottom = heap_end
   mut int top = bottom
   mut int limit = bottom
   mut int at = first_root
   mut int stop = end_of_roots
   while true {
      for(mut int word = at word < stop word += 8){
         def int bits = peek64(int_to_ptr(word))
         if (bits & 7) != 0 || bits == 0 { continue }
         def ptr object = int_to_ptr(bits)
         if peek8(object) == mark || peek8(object) == PERMANENT { continue }
         poke8(object, mark)
         poke16(span_of(object) + MARKED, peek16(span_of(object) + MARKED) + 1)
         if top == limit {
            limit += PAGE
            if !reach(limit) { out_of_memory() }
         }
         poke_ptr(int_to_ptr(top), object)
         top += WORD
      }
      if top == bottom { return }
      top -= WORD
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

;; Joins the spans that hold nothing into free ones, and leaves to be swept the pages that have a
;; fair share of room. Gives the bytes that are in use.
fn sort_spans() int {
   free_spans = nil
   mut ptr last_free = nil
   mut int kept = 0
   mut int used_end = first_span()
   mut int at = used_end
   while at < heap_end {
      def ptr span = int_to_ptr(at)
      def int cell_size = peek32(span + 4)
      def int used = (peek16(span + MARKED) + peek16(span + PINNED)) * cell_size
      def int gap = at - used_end
      at += peek32(span) * PAGE
      if used == 0 { continue }
      if gap != 0 {
         def ptr free = int_to_ptr(used_end)
         start_span(free, quotient_unsigned(gap, PAGE), 0, nil)
         if last_free { poke_ptr(last_free + 8, free) } else { free_spans = free }
         last_free = free
      }
      used_end = at
      kept += used
      poke16(span + MARKED, 0)
      if cell_size <= LARGEST_CELL && used < PAGE - PAGE / 16 {
         def ptr list = unswept_pages(class_of(cell_size))
         poke_ptr(span + 8, peek_ptr(list))
         poke_ptr(list, span)
      }
   }
   heap_end = used_end
   kept
}
