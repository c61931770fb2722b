;; Where Linux differs from other Unix systems.

extern "libc" {
   fn c_errno_location() ptr as "__errno_location"
   fn c_block_size(ptr block) int as "malloc_usable_size"
   fn c_ioctl(i32 fd, int request, ...) i32 as "ioctl"
   fn c_open_to_read(ptr path, i32 flags) i32 as "open"
   fn c_close(i32 fd) i32 as "close"
   fn c_statx(i32 folder, ptr name, i32 flags, i32 wanted, ptr status) i32 as "statx"
   fn c_strtol(ptr text, ptr rest, i32 radix) int as "strtol"
   fn pthread_getattr_np(ptr thread, ptr attributes) i32
   fn pthread_attr_getstack(ptr attributes, ptr bottom, ptr size) i32
   ;; These two are variables, of which only the address is taken.
   fn c_stdout() as "stdout"
   fn c_environ() as "environ"
}

def int EAGAIN = 11
def int SIGBUS = 7
def int CLOCK_MONOTONIC = 1
def int SC_PAGE_SIZE = 30
def int SC_PHYS_PAGES = 85
def int PRIVATE_AND_ANONYMOUS = 0x22
def int TIOCGWINSZ = 0x5413
def int AT_FDCWD = -100
def int AT_SYMLINK_NOFOLLOW = 0x100
def int STATX_TYPE = 1
;; Of `struct dirent`.
def int ENTRY_NAME = 19

;; Of `struct termios`.
def int LOCAL_MODES = 12
def int VTIME_OFFSET = 22
def int VMIN_OFFSET = 23
def int IXON_AND_ICRNL = 0x500
def int ICANON_ECHO_ISIG_AND_IEXTEN = 0x800b

;; What a stack is taken to have left if the system does not say.
def int ASSUMED_STACK = 0x100000
def int SHORT_FILE = 128

fn ready_mutex(ptr mutex) ptr { mutex }

fn ready_condition(ptr condition) ptr { condition }

fn environment_texts() ptr { peek_ptr(symbol_address(c_environ)) }

fn ask_window_size(int stream, ptr size) bool { c_ioctl(stream, TIOCGWINSZ, size) == 0 }

;; The lowest address of this thread's stack.
fn stack_bottom() ptr {
   def ptr attributes = frame_bytes(96)
   if pthread_getattr_np(pthread_self(), attributes) != 0 { return stack_pointer() - ASSUMED_STACK }
   pthread_attr_getstack(attributes, attributes + 80, attributes + 88)
   pthread_attr_destroy(attributes)
   peek_ptr(attributes + 80)
}

;; A container's limit stands in one of these files, by the version of its control groups.
fn usable_memory() int {
   def int memory = bounded_by("/sys/fs/cgroup/memory.max\0", physical_memory())
   bounded_by("/sys/fs/cgroup/memory/memory.limit_in_bytes\0", memory)
}

fn bounded_by(str path, int memory) int {
   def int limit = amount_in(read_short_file(path, frame_bytes(SHORT_FILE)))
   limit > 0 ? int_min(limit, memory) : memory
}

;; The file has three numbers of pages first: all, the resident, and of those the shared.
fn resident_memory() int {
   def ptr rest = frame_bytes(8)
   c_strtol(read_short_file("/proc/self/statm\0", frame_bytes(SHORT_FILE)), rest, 10)
   def int pages = c_strtol(peek_ptr(rest), rest, 10)
   (pages - c_strtol(peek_ptr(rest), rest, 10)) * c_sysconf(SC_PAGE_SIZE)
}

;; Gives `text`, which is empty if the file cannot be read.
@noinline
fn read_short_file(str path, ptr text) ptr {
   def int fd = c_open_to_read(str_data(path), 0)
   poke8(text + (fd < 0 ? 0 : int_max(c_read(fd, text, SHORT_FILE - 1), 0)), 0)
   if fd >= 0 { c_close(fd) }
   text
}

;; 0 if there is no such file. Unlike `stat`, this call has one layout on every processor.
fn file_mode(ptr name, bool follows_links) int {
   def ptr status = frame_bytes(256)
   def int flags = follows_links ? 0 : AT_SYMLINK_NOFOLLOW
   c_statx(AT_FDCWD, name, flags, STATX_TYPE, status) == 0 ? peek16(status + 28) : 0
}
