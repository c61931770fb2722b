;; Ranges of addresses.

extern "libc" {
   fn c_block_size(ptr block) int as "_msize"
   fn VirtualAlloc(ptr at, int size, i32 action, i32 access) ptr
   fn GlobalMemoryStatusEx(ptr status) i32
   fn GetCurrentProcess() ptr
   fn K32GetProcessMemoryInfo(ptr process, ptr counters, i32 size) i32
   fn GetCurrentThreadStackLimits(ptr lowest, ptr highest)
}

def int MEM_COMMIT = 0x1000
def int MEM_RESERVE = 0x2000
def int PAGE_NOACCESS = 1
def int PAGE_READWRITE = 4

fn reserve_addresses(int size) ptr { VirtualAlloc(nil, size, MEM_RESERVE, PAGE_NOACCESS) }

fn make_writable(ptr start, int size) bool {
   VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != nil
}

fn usable_memory() int {
   def ptr status = frame_bytes(64)
   poke32(status, 64)
   GlobalMemoryStatusEx(status) != 0 ? peek64(status + 8) : 0
}

fn resident_memory() int {
   def ptr counters = frame_bytes(72)
   K32GetProcessMemoryInfo(GetCurrentProcess(), counters, 72) != 0 ? peek64(counters + 16) : 0
}

;; The lowest address of this thread's stack.
fn stack_bottom() ptr {
   def ptr limits = frame_bytes(16)
   GetCurrentThreadStackLimits(limits, limits + 8)
   peek_ptr(limits)
}
