;; The heap is one range of addresses, set aside at first use and made writable as it grows. Raw
;; blocks are C's, so that either side can free them.
;;
;; A system may promise more memory than it has, and kill the process that then uses it. So both
;; kinds stop at a limit. C takes and frees blocks unseen, so what is in use is asked, not counted.

extern "libc" {
   fn c_malloc(int size) ptr as "malloc"
   fn c_realloc(ptr block, int size) ptr as "realloc"
   fn c_free(ptr block) as "free"
}

def int LEAST_MEMORY = 0x1000000
;; What a WebAssembly module can have. A program that allocates without end fills it in seconds.
def int MOST_BY_DEFAULT = 0x100000000

mut ptr reservation = nil
mut int reservation_end = 0
mut int writable_end = 0
mut int known_memory_limit = 0
;; The bytes that may be taken before the next look at what is in use.
mut int unchecked_bytes = 0x1000000

@noinline
fn memory_limit() int {
   if known_memory_limit == 0 {
      def int chosen = amount_in(c_getenv(str_data("NYTRIX_MEMORY_LIMIT\0")))
      def int limit = chosen != 0 ? chosen : int_min((usable_memory() >> 2) * 3, MOST_BY_DEFAULT)
      known_memory_limit = int_max(limit, LEAST_MEMORY)
   }
   known_memory_limit
}

@inline
fn may_take(int size) bool {
   if less_unsigned(unchecked_bytes, size) { return has_room_for(size) }
   unchecked_bytes -= size
   true
}

@cold
fn has_room_for(int size) bool {
   def int room = int_max(memory_limit() - resident_memory(), 0)
   if less_unsigned(room, size) { return false }
   unchecked_bytes = int_min(room - size, memory_limit() >> 4)
   true
}

@inline
fn system_heap_start() ptr {
   if !reservation { reserve_heap() }
   reservation
}

@cold
fn reserve_heap() {
   mut int size = memory_limit() & -0x10000
   reservation = reserve_addresses(size)
   while !reservation {
      size = (size >> 1) & -0x10000
      if size < LEAST_MEMORY { out_of_memory() }
      reservation = reserve_addresses(size)
   }
   writable_end = ptr_to_int(reservation)
   reservation_end = writable_end + size
}

fn system_memory_end() int { writable_end }

fn system_grow_memory(int pages) bool {
   def int size = pages << 16
   if size > reservation_end - writable_end || !may_take(size) { return false }
   if !make_writable(int_to_ptr(writable_end), size) { return false }
   writable_end += size
   true
}

;; C may give null for no bytes, which here means that memory has run out.
fn system_raw_allocate(int size) ptr { may_take(size) ? c_malloc(int_max(size, 1)) : nil }

fn system_raw_resize(ptr block, int size) ptr {
   def int added = block ? int_max(size - c_block_size(block), 0) : size
   size >= 0 && may_take(added) ? c_realloc(block, int_max(size, 1)) : nil
}

fn system_raw_free(ptr block) { c_free(block) }
