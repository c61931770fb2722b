;; The host functions over WASI preview 1. For that target, lowering calls `system_x` wherever the
;; library calls `host_x`.

;; Each gives an error number, which is 0 for success.
extern "wasi_snapshot_preview1" {
   fn fd_write(i32 fd, ptr spans, i32 count, ptr written) i32
   fn fd_read(i32 fd, ptr spans, i32 count, ptr read) i32
   fn fd_fdstat_get(i32 fd, ptr status) i32
   fn proc_exit(i32 status)
   fn args_sizes_get(ptr count, ptr size) i32
   fn args_get(ptr starts, ptr text) i32
   fn environ_sizes_get(ptr count, ptr size) i32
   fn environ_get(ptr starts, ptr text) i32
   fn clock_time_get(i32 clock, int precision, ptr time) i32
   fn poll_oneoff(ptr subscriptions, ptr events, i32 count, ptr occurred) i32
   fn random_get(ptr data, i32 size) i32
}

def int WASI_AGAIN = 6
def int WASI_INTERRUPTED = 27
def int WASI_CLOSED_PIPE = 64
def int WASI_CHARACTER_DEVICE = 2
def int WASI_RIGHT_TO_SEEK = 4
def int WASI_WALL_CLOCK = 0
def int WASI_MONOTONIC_CLOCK = 1

;; For the arguments and results of one call at a time.
fn wasi_scratch() ptr { reserve(96) }

;; Output

;; The engine ends a program that exhausts the call stack, and what is held is then lost. So the
;; first lines go out one by one, and only a program that writes more has them gathered.
mut int unheld_lines = 256

@inline
fn flush_if_due(ptr data, int size) {
   if unheld_lines > 0 && size > 0 && peek8(data + (size - 1)) == 10 {
      flush_output()
      if !is_terminal(1) { unheld_lines -= 1 }
   }
}

;; The null device is a character device too, but one that can seek.
fn is_terminal(int fd) bool {
   def ptr status = wasi_scratch()
   if fd_fdstat_get(fd, status) != 0 { return false }
   peek8(status) == WASI_CHARACTER_DEVICE && (peek8(status + 8) & WASI_RIGHT_TO_SEEK) == 0
}

@noinline
fn deliver(int fd, ptr data, int size) {
   def ptr span = wasi_scratch()
   mut int done = 0
   while done < size {
      poke_ptr(span, data + done)
      poke32(span + 4, size - done)
      def int error = fd_write(fd, span, 1, span + 8)
      if error == 0 {
         done += peek32(span + 8)
      } elif !waited_to_retry(error) {
         if error == WASI_CLOSED_PIPE { proc_exit(CLOSED_PIPE_STATUS) }
         if fd == 1 { write_str(2, "error: cannot write the program's output\n") }
         proc_exit(1)
      }
   }
}

;; A stream that the program inherits may have been made non-blocking.
fn waited_to_retry(int error) bool {
   if error == WASI_AGAIN { wait_for(1000000) }
   error == WASI_AGAIN || error == WASI_INTERRUPTED
}

fn system_exit(i32 status) {
   flush_output()
   proc_exit(status)
}

;; Input

fn system_read(ptr data, i32 capacity) i32 {
   flush_output()
   def ptr span = wasi_scratch()
   while true {
      poke_ptr(span, data)
      poke32(span + 4, capacity)
      def int error = fd_read(0, span, 1, span + 8)
      if error == 0 { return peek32(span + 8) }
      if !waited_to_retry(error) { fail("error: cannot read standard input\n") }
   }
}

;; Arguments and the environment come as tables: a count, that many pointers, then the texts, each
;; with a zero byte after it. Node refuses to fill a table that is empty.

mut ptr argument_table = nil
mut ptr environment_table = nil

fn wasi_arguments() ptr {
   if !argument_table {
      wasi_require(args_sizes_get(wasi_scratch(), wasi_scratch() + 4))
      argument_table = new_text_table(peek32(wasi_scratch()), peek32(wasi_scratch() + 4))
      if peek32(argument_table) > 0 {
         wasi_require(args_get(argument_table + 4, texts_of(argument_table)))
      }
   }
   argument_table
}

fn wasi_environment() ptr {
   if !environment_table {
      wasi_require(environ_sizes_get(wasi_scratch(), wasi_scratch() + 4))
      environment_table = new_text_table(peek32(wasi_scratch()), peek32(wasi_scratch() + 4))
      if peek32(environment_table) > 0 {
         wasi_require(environ_get(environment_table + 4, texts_of(environment_table)))
      }
   }
   environment_table
}

fn new_text_table(int count, int text_size) ptr {
   def ptr table = raw_allocate_zeroed(count * 4 + 4 + text_size)
   poke32(table, count)
   table
}

fn texts_of(ptr table) ptr { table + (peek32(table) * 4 + 4) }

fn read_text_table(ptr table, int index, ptr data, int capacity) int {
   read_text_at(table + 4, peek32(table), index, data, capacity)
}

fn system_arg_count() i32 { peek32(wasi_arguments()) }

fn system_arg_read(i32 index, ptr data, i32 capacity) i32 {
   read_text_table(wasi_arguments(), index, data, capacity)
}

fn system_env_count() i32 { peek32(wasi_environment()) }

fn system_env_read(i32 index, ptr data, i32 capacity) i32 {
   read_text_table(wasi_environment(), index, data, capacity)
}

;; WASI can neither measure a terminal nor take its keys one by one.

fn system_input_ready() i32 {
   flush_output()
   is_terminal(0) ? 0 : 1
}

fn system_terminal_size() i32 { 0 }

fn system_terminal_mode(i32 raw) { flush_output() }

;; Time and entropy

fn system_clock_wall() int { read_clock(WASI_WALL_CLOCK) }

fn system_clock_monotonic() int { read_clock(WASI_MONOTONIC_CLOCK) }

fn read_clock(int clock) int {
   wasi_require(clock_time_get(clock, 1, wasi_scratch()))
   peek64(wasi_scratch())
}

;; Some hosts round a timeout down, so the clock has the last word.
fn system_sleep(int nanoseconds) {
   flush_output()
   def int start = system_clock_monotonic()
   mut int left = nanoseconds
   while left > 0 {
      wait_for(left)
      left = nanoseconds - (system_clock_monotonic() - start)
   }
}

;; Polls for one event: the monotonic clock has gone on by so much.
fn wait_for(int nanoseconds) {
   def ptr subscription = wasi_scratch()
   fill_memory(subscription, 0, 48)
   poke32(subscription + 16, WASI_MONOTONIC_CLOCK)
   poke64(subscription + 24, nanoseconds)
   poll_oneoff(subscription, subscription + 48, 1, subscription + 80)
}

fn system_entropy() int {
   wasi_require(random_get(wasi_scratch(), 8))
   peek64(wasi_scratch())
}

fn wasi_require(int error) {
   if error != 0 { fail("error: the WASI host refused a call\n") }
}
