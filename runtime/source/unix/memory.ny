;; Ranges of addresses.

extern "libc" {
   fn c_mmap(ptr at, int size, i32 access, i32 flags, i32 fd, int offset) ptr as "mmap"
   fn c_mprotect(ptr at, int size, i32 access) i32 as "mprotect"
   fn c_sysconf(i32 name) int as "sysconf"
}

def int READ_AND_WRITE = 3

fn reserve_addresses(int size) ptr {
   def ptr start = c_mmap(nil, size, 0, PRIVATE_AND_ANONYMOUS, -1, 0)
   ptr_to_int(start) == -1 ? nil : start
}

fn make_writable(ptr start, int size) bool { c_mprotect(start, size, READ_AND_WRITE) == 0 }

fn physical_memory() int { c_sysconf(SC_PHYS_PAGES) * c_sysconf(SC_PAGE_SIZE) }
