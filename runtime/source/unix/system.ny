;; What Linux and macOS have in common.

extern "libc" {
   fn c_write(i32 fd, ptr data, int size) int as "write"
   fn c_exit(i32 status) as "exit"
}

fn deliver(int fd, ptr data, int size) {
   mut int done = 0
   while done < size {
      def int written = c_write(fd, data + done, size - done)
      if written < 0 { c_exit(1) }
      done += written
   }
}
