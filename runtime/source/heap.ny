;; Allocation. The heap is a run of spans, each a whole number of pages: free, one large object,
;; or one page of cells of one size class. A span starts with a header:
;;
;;   0: its pages    4: the size of its cells, 0 if it is free    8: the next span of its list
;;   MARKED: its cells that the running collection has marked     PINNED: its cells that are pinned
;;
;; An object starts with 8: its mark, the first word that is traced, how many are, and its kind.
;; `collector.ny` marks. Each size class hands out one run of adjacent free cells at a time, and
;; sweeps only as far as it must to find the next.

def int PAGE = 16384
def int WORD = pointer_size()
def int MARKED = 8 + WORD
def int PINNED = 10 + WORD
def int SPAN_HEADER = 4 * WORD
def int LARGEST_EXACT_CELL = 256
def int LARGEST_CELL = 7168
def int LARGEST_OBJECT = 0x7fff8000
def int CLASSES = 52
;; The mark of static objects and of `malloc` blocks.
def int PERMANENT = 255

mut int heap_end = 0
mut ptr free_spans = nil

;; For each size class, where the rest of its run starts, and a word on, where it ends.
@inline
fn run_of(int class) ptr { reserve(CLASSES * 2 * WORD) + class * (2 * WORD) }

;; For each size class, the first page that has not been swept since the last collection.
fn unswept_pages(int class) ptr { reserve(CLASSES * WORD) + class * WORD }

fn first_span() int { (ptr_to_int(heap_start()) + PAGE - 1) & -PAGE }

@inline
fn span_of(ptr cell) ptr { int_to_ptr(ptr_to_int(cell) & -PAGE) }

;; There is a class for each 8 bytes up to 256, then four for each doubling.
@noinline
fn class_of(int size) int {
   if size <= LARGEST_EXACT_CELL { return (size + 7) >> 3 }
   def int doubling = 63 - leading_zeros(size - 1)
   (doubling - 1) * 4 + ((size - 1) >> (doubling - 2)) + 1
}

fn cell_size_of(int class) int {
   if class * 8 <= LARGEST_EXACT_CELL { return class * 8 }
   (((class - 1) & 3) + 5) << (((class - 1) >> 2) - 2)
}

@inline
fn allocate(int size, int header) any {
   if gc_stress() || size > LARGEST_EXACT_CELL { return allocate_slowly(size, header) }
   def int cell_size = (size + 7) & -8
   def ptr run = run_of(0) + cell_size * (WORD >> 2)
   def ptr cell = peek_ptr(run)
   if cell == peek_ptr(run + WORD) { return allocate_slowly(size, header) }
   poke_ptr(run, cell + cell_size)
   poke64(cell, header)
   value_of(ptr_to_int(cell))
}

@cold
fn allocate_slowly(int size, int header) any {
   def ptr cell = take_cell(size)
   if !cell { out_of_memory() }
   poke64(cell, header)
   value_of(ptr_to_int(cell))
}

;; Null if memory has run out, even after a collection.
fn take_cell(int size) ptr {
   if !less_unsigned(size, LARGEST_OBJECT) { return nil }
   ;; Paid for in advance, so that it can take the place of the garbage that it would add to.
   if size > LARGEST_CELL { allowance -= (size + PAGE) & -PAGE }
   if gc_stress() || allowance < 0 { collect() }
   def ptr cell = find_cell(size)
   if cell { return cell }
   collect()
   find_cell(size)
}

@noinline
fn find_cell(int size) ptr {
   if size > LARGEST_CELL {
      def ptr span = take_span(quotient_unsigned(size + SPAN_HEADER + PAGE - 1, PAGE), size)
      return span ? span + SPAN_HEADER : span
   }
   def int class = class_of(size)
   def int cell_size = cell_size_of(class)
   def ptr run = run_of(class)
   if peek_ptr(run) == peek_ptr(run + WORD) && !find_run(class, cell_size) { return nil }
   def ptr cell = peek_ptr(run)
   poke_ptr(run, cell + cell_size)
   cell
}

;; Sweeps on from the end of the class's last run, and tells whether there was memory for another.
fn find_run(int class, int cell_size) bool {
   def ptr run = run_of(class)
   mut int start = ptr_to_int(peek_ptr(run))
   mut int last_start = ((start + PAGE - 1) & -PAGE) - cell_size
   while true {
      while start <= last_start && is_in_use(start) { start += cell_size }
      if start <= last_start { break }
      def ptr page = peek_ptr(unswept_pages(class))
      if !page { return take_page(run, cell_size) }
      poke_ptr(unswept_pages(class), peek_ptr(page + 8))
      start = ptr_to_int(page) + SPAN_HEADER
      last_start = ptr_to_int(page) + PAGE - cell_size
      if gc_stress() { erase_garbage(start, last_start, cell_size) }
   }
   mut int end = start + cell_size
   while end <= last_start && !is_in_use(end) { end += cell_size }
   start_run(run, start, end - start)
   true
}

@inline
fn is_in_use(int cell) bool {
   def int mark = peek8(int_to_ptr(cell))
   mark == epoch || mark == PERMANENT
}

;; So that the use of an object that had no root goes wrong at once.
fn erase_garbage(int first, int last, int cell_size) {
   for(mut int cell = first cell <= last cell += cell_size){
      if !is_in_use(cell) { fill_memory(int_to_ptr(cell), 0, cell_size) }
   }
}

fn take_page(ptr run, int cell_size) bool {
   def ptr page = take_span(1, cell_size)
   if !page { return false }
   def int cells = quotient_unsigned(PAGE - SPAN_HEADER, cell_size)
   start_run(run, ptr_to_int(page) + SPAN_HEADER, cells * cell_size)
   true
}

fn start_run(ptr run, int start, int size) {
   poke_ptr(run, int_to_ptr(start))
   poke_ptr(run + WORD, int_to_ptr(start + size))
   allowance -= size
}

;; Takes the start of the first free span that is long enough, or else new memory.
fn take_span(int pages, int cell_size) ptr {
   mut ptr before = nil
   mut ptr span = free_spans
   while span && peek32(span) < pages {
      before = span
      span = peek_ptr(span + 8)
   }
   if span {
      mut ptr rest = peek_ptr(span + 8)
      if peek32(span) > pages {
         start_span(span + pages * PAGE, peek32(span) - pages, 0, rest)
         rest = span + pages * PAGE
      }
      if before { poke_ptr(before + 8, rest) } else { free_spans = rest }
   } else {
      if heap_end == 0 { heap_end = first_span() }
      if !reach(heap_end + pages * PAGE) { return nil }
      span = int_to_ptr(heap_end)
      heap_end += pages * PAGE
   }
   start_span(span, pages, cell_size, nil)
   span
}

@noinline
fn start_span(ptr span, int pages, int cell_size, ptr next) {
   poke32(span, pages)
   poke32(span + 4, cell_size)
   poke_ptr(span + 8, next)
   poke32(span + MARKED, 0)
}

;; Grows memory to `end` at least, and tells whether it could. Growing is slow in a browser, so it
;; asks for an eighth more first.
fn reach(int end) bool {
   def int missing = (end - memory_end() + 0xffff) >> 16
   missing <= 0 || grow_memory(missing + ((end - first_span()) >> 19) + 4) || grow_memory(missing)
}

;; Raw blocks are cells that the collector leaves alone. The size stands before the contents,
;; which are aligned to 16 bytes.

fn raw_allocate(int size) ptr {
   def ptr cell = !less_unsigned(size, LARGEST_OBJECT) ? nil : take_cell((size + 31) & -16)
   if !cell { return nil }
   poke64(cell, PERMANENT)
   poke64(cell + 8, size)
   pin(cell, 1)
   cell + 16
}

fn raw_allocate_zeroed(int size) ptr {
   def ptr block = raw_allocate(size)
   if !block { out_of_memory() }
   fill_memory(block, 0, size)
   block
}

fn raw_size(ptr block) int { peek64(block - 8) }

fn pin(ptr cell, int change) {
   poke16(span_of(cell) + PINNED, peek16(span_of(cell) + PINNED) + change)
}

;; The next collection takes the cell back.
fn raw_free(ptr block) {
   if block && peek64(block - 16) == PERMANENT {
      poke64(block - 16, 0)
      pin(block - 16, -1)
   }
}

fn raw_resize(ptr block, int size) ptr {
   if !block { return raw_allocate(size) }
   def int old_size = raw_size(block)
   if less_unsigned(size, peek32(span_of(block - 16) + 4) - 15) {
      poke64(block - 8, size)
      return block
   }
   def ptr moved = raw_allocate(size)
   if moved {
      copy_memory(moved, block, old_size)
      raw_free(block)
   }
   moved
}
