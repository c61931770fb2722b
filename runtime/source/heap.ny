;; Allocation. The heap is a run of spans, each a whole number of pages: free, one large object,
;; or one page of cells of one size class. A span starts with 16 bytes:
;;
;;   0: its pages    4: the size of its cells, 0 if it is free    8: the next span of its list
;;   12: the epoch in which something in it was last marked       14: its cells that are pinned
;;
;; An object starts with 8: its mark, the first word that is traced, how many are, and its kind.
;; `collector.ny` marks. A page is swept only when its size class next needs a cell.

def int PAGE = 16384
def int SPAN_HEADER = 16
def int LARGEST_CELL = 7168
def int LARGEST_OBJECT = 0x7fff8000
def int CLASSES = 36
;; The mark of static objects and of `malloc` blocks.
def int PERMANENT = 255

mut int heap_end = 0
mut ptr free_spans = nil

;; For each size class, the first free cell. A free cell holds the next one after its header.
@inline
fn free_cells(int class) ptr { reserve(CLASSES * 4) + class * 4 }

;; For each size class, the first page that has not been swept since the last collection.
fn unswept_pages(int class) ptr { reserve(CLASSES * 4) + class * 4 }

fn first_span() int { (ptr_to_int(heap_start()) + PAGE - 1) & -PAGE }

@inline
fn span_of(ptr cell) ptr { int_to_ptr(ptr_to_int(cell) & -PAGE) }

;; There is a class for each 16 bytes up to 256, then four for each doubling.
fn class_of(int size) int {
   if size <= 256 { return (size + 15) >> 4 }
   def int doubling = 63 - leading_zeros(size - 1)
   (doubling - 5) * 4 + ((size - 1) >> (doubling - 2)) + 1
}

fn cell_size_of(int class) int {
   if class <= 16 { return class * 16 }
   (((class - 1) & 3) + 5) << (((class - 1) >> 2) + 2)
}

@inline
fn allocate(int size, int header) any {
   if gc_stress() || size > 256 { return allocate_slowly(size, header) }
   def ptr list = free_cells((size + 15) >> 4)
   def ptr cell = peek_ptr(list)
   if !cell { return allocate_slowly(size, header) }
   poke_ptr(list, peek_ptr(cell + 8))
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
   if gc_stress() || allowance < 0 { collect() }
   def ptr cell = find_cell(size)
   if cell { return cell }
   collect()
   find_cell(size)
}

fn find_cell(int size) ptr {
   if size > LARGEST_CELL {
      def ptr span = take_span((size + SPAN_HEADER + PAGE - 1) / PAGE, size)
      allowance -= size
      return span ? span + SPAN_HEADER : span
   }
   def int class = class_of(size)
   def ptr list = free_cells(class)
   while !peek_ptr(list) {
      mut ptr page = peek_ptr(unswept_pages(class))
      if page {
         poke_ptr(unswept_pages(class), peek_ptr(page + 8))
      } else {
         page = take_span(1, cell_size_of(class))
         if !page { return nil }
      }
      poke_ptr(list, sweep(page))
   }
   def ptr cell = peek_ptr(list)
   poke_ptr(list, peek_ptr(cell + 8))
   cell
}

;; Links the cells that are not in use, lowest first. A page that was never marked has only such.
fn sweep(ptr page) ptr {
   def int size = peek32(page + 4)
   def bool is_new = peek8(page + 12) == 0
   mut ptr first = nil
   mut int freed = 0
   for(mut at = (PAGE - SPAN_HEADER) / size * size + SPAN_HEADER - size at > 0 at -= size){
      def ptr cell = page + at
      if is_new || (peek8(cell) != epoch && peek8(cell) != PERMANENT) {
         poke64(cell, 0)
         poke_ptr(cell + 8, first)
         first = cell
         freed += size
      }
   }
   allowance -= freed
   first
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

fn start_span(ptr span, int pages, int cell_size, ptr next) {
   poke32(span, pages)
   poke32(span + 4, cell_size)
   poke_ptr(span + 8, next)
   poke32(span + 12, 0)
}

;; Grows memory to `end` at least, and tells whether it could. Growing is slow in a browser, so it
;; asks for an eighth more first.
fn reach(int end) bool {
   def int missing = (end - memory_end() + 0xffff) >> 16
   missing <= 0 || grow_memory(missing + (end >> 19) + 4) || grow_memory(missing)
}

;; Raw blocks are cells that the collector leaves alone. The size stands before the contents.

fn raw_allocate(int size) ptr {
   def ptr cell = size < 0 ? nil : take_cell(size + 16)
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

fn pin(ptr cell, int change) { poke16(span_of(cell) + 14, peek16(span_of(cell) + 14) + change) }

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
