;; Where macOS differs from other Unix systems.

extern "libc" {
   fn c_errno_location() ptr as "__error"
   fn c_block_size(ptr block) int as "malloc_size"
   fn c_environ_location() ptr as "_NSGetEnviron"
   fn c_ioctl(i32 fd, int request, ...) i32 as "ioctl"
   fn c_stat(ptr name, ptr status) i32 as "stat"
   fn c_lstat(ptr name, ptr status) i32 as "lstat"
   fn proc_pidinfo(i32 process, i32 flavor, int argument, ptr info, i32 size) i32
   fn pthread_get_stackaddr_np(ptr thread) ptr
   fn pthread_get_stacksize_np(ptr thread) int
   ;; A variable, of which only the address is taken.
   fn c_stdout() as "__stdoutp"
}

def int EAGAIN = 35
def int SIGBUS = 10
def int CLOCK_MONOTONIC = 6
def int SC_PAGE_SIZE = 29
def int SC_PHYS_PAGES = 200
def int PRIVATE_AND_ANONYMOUS = 0x1002
def int TIOCGWINSZ = 0x40087468
def int PROC_PIDTASKINFO = 4

;; On x86-64, the functions with the plain names have the older `struct stat` and `struct dirent`.
def bool HAS_SHORT_INODES = target_arch() == "x86_64"
def int STATUS_MODE = HAS_SHORT_INODES ? 8 : 4
def int ENTRY_NAME = HAS_SHORT_INODES ? 8 : 21

;; Of `struct termios`.
def int LOCAL_MODES = 24
def int VMIN_OFFSET = 48
def int VTIME_OFFSET = 49
def int IXON_AND_ICRNL = 0x300
def int ICANON_ECHO_ISIG_AND_IEXTEN = 0x588

;; The static initializers are zero but for these first words.
fn ready_mutex(ptr mutex) ptr { signed(mutex, 0x32aaaba7) }

fn ready_condition(ptr condition) ptr { signed(condition, 0x3cb0b1bb) }

fn signed(ptr object, int signature) ptr {
   if peek64(object) == 0 { poke64(object, signature) }
   object
}

fn environment_texts() ptr { peek_ptr(c_environ_location()) }

fn ask_window_size(int stream, ptr size) bool {
   c_ioctl(stream, TIOCGWINSZ, size) == 0
}

;; The lowest address of this thread's stack.
fn stack_bottom() ptr {
   pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self())
}

fn usable_memory() int { physical_memory() }

fn resident_memory() int {
   def ptr info = frame_bytes(96)
   proc_pidinfo(c_getpid(), PROC_PIDTASKINFO, 0, info, 96) == 96 ? peek64(info + 8) : 0
}

;; 0 if there is no such file.
fn file_mode(ptr name, bool follows_links) int {
   def ptr status = frame_bytes(160)
   def int error = follows_links ? c_stat(name, status) : c_lstat(name, status)
   error == 0 ? peek16(status + STATUS_MODE) : 0
}
