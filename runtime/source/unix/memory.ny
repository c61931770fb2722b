;; The heap is one range of addresses, set aside at first use and made writable as it grows.

extern "libc" {
   fn c_mmap(ptr at, int size, i32 access, i32 flags, i32 fd, int offset) ptr as "mmap"
   fn c_mprotect(ptr at, int size, i32 access) i32 as "mprotect"
   fn c_sysconf(i32 name) int as "sysconf"
}

def int READ_AND_WRITE = 3
def int LEAST_RESERVATION = 0x1000000

mut ptr reservation = nil
mut int reservation_end = 0
mut int writable_end = 0

@inline
fn system_heap_start() ptr {
   if !reservation { reserve_heap() }
   reservation
}

;; Three quarters of the machine's memory, so that a program that wants more gets a message and not a signal.
@cold
fn reserve_heap() {
   mut int size = (quotient(c_sysconf(SC_PHYS_PAGES) * c_sysconf(SC_PAGE_SIZE), 4) * 3) & -0x10000
   mut ptr start = c_mmap(nil, size, 0, PRIVATE_AND_ANONYMOUS, -1, 0)
   while ptr_to_int(start) == -1 {
      size = (size >> 1) & -0x10000
      if size < LEAST_RESERVATION { out_of_memory() }
      start = c_mmap(nil, size, 0, PRIVATE_AND_ANONYMOUS, -1, 0)
   }
   reservation = start
   writable_end = ptr_to_int(start)
   reservation_end = writable_end + size
}

fn system_memory_end() int { writable_end }

fn system_grow_memory(int pages) bool {
   def int size = pages << 16
   if size > reservation_end - writable_end { return false }
   if c_mprotect(int_to_ptr(writable_end), size, READ_AND_WRITE) != 0 { return false }
   writable_end += size
   true
}
