;; Where Linux differs from other Unix systems.

extern "libc" {
   fn pthread_self() ptr
   fn pthread_getattr_np(ptr thread, ptr attributes) i32
   fn pthread_attr_getstack(ptr attributes, ptr bottom, ptr size) i32
   fn pthread_attr_destroy(ptr attributes) i32
}

def int SC_PAGE_SIZE = 30
def int SC_PHYS_PAGES = 85
def int PRIVATE_AND_ANONYMOUS = 0x22
;; What a stack is taken to have left if the system does not say.
def int ASSUMED_STACK = 0x100000

;; The lowest address of this thread's stack.
fn stack_bottom() ptr {
   def ptr attributes = reserve(96)
   if pthread_getattr_np(pthread_self(), attributes) != 0 { return stack_pointer() - ASSUMED_STACK }
   pthread_attr_getstack(attributes, attributes + 80, attributes + 88)
   pthread_attr_destroy(attributes)
   peek_ptr(attributes + 80)
}
