;; Where macOS differs from other Unix systems.

extern "libc" {
   fn pthread_self() ptr
   fn pthread_get_stackaddr_np(ptr thread) ptr
   fn pthread_get_stacksize_np(ptr thread) int
}

def int SC_PAGE_SIZE = 29
def int SC_PHYS_PAGES = 200
def int PRIVATE_AND_ANONYMOUS = 0x1002

;; The lowest address of this thread's stack.
fn stack_bottom() ptr {
   pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self())
}
