;; The standard streams. Any of them may have been made non-blocking by whoever shares it.

extern "libc" {
   fn c_read(i32 fd, ptr data, int size) int as "read"
   fn c_write(i32 fd, ptr data, int size) int as "write"
   fn c_poll(ptr requests, int count, i32 milliseconds) i32 as "poll"
   fn c_isatty(i32 fd) i32 as "isatty"
   fn c_fflush(ptr file) i32 as "fflush"
}

def int EINTR = 4
def int CLOSED_PIPE = 32
def int POLLIN = 1
def int POLLOUT = 4
def int POLLERR_AND_POLLHUP = 0x18

fn flush_c_output() { c_fflush(peek_ptr(symbol_address(c_stdout))) }

fn is_terminal(int stream) bool { c_isatty(stream) == 1 }

;; Gives 0, or the error. No other thread runs meanwhile, so none can tear a line.
@noinline
fn write_fully(int stream, ptr data, int size) int {
   mut int done = 0
   while done < size {
      def int written = c_write(stream, data + done, size - done)
      if written >= 0 {
         done += written
      } elif errno() == EAGAIN {
         poll_stream(stream, POLLOUT, -1)
      } elif errno() != EINTR {
         return errno()
      }
   }
   0
}

;; Gives the number of bytes, or the error negated.
fn read_input(ptr data, int capacity) int {
   while true {
      def int count = c_read(0, data, capacity)
      if count >= 0 { return count }
      if errno() == EAGAIN {
         poll_stream(0, POLLIN, -1)
      } elif errno() != EINTR {
         return -errno()
      }
   }
}

fn is_input_ready() bool { poll_stream(0, POLLIN, 0) != 0 }

;; Gives the events that occurred.
@noinline
fn poll_stream(int stream, int events, int milliseconds) int {
   def ptr request = frame_bytes(8)
   poke64(request, stream | (events << 32))
   c_poll(request, 1, milliseconds)
   peek16(request + 6)
}
