;; The standard streams, as handles, so that no line end is translated; and the console.

extern "libc" {
   fn c_fflush(ptr file) i32 as "fflush"
   fn c_at_exit(ptr function) i32 as "atexit"
   fn GetStdHandle(i32 number) ptr
   fn GetFileType(ptr handle) i32
   fn ReadFile(ptr handle, ptr data, i32 size, ptr count, ptr overlapped) i32
   fn WriteFile(ptr handle, ptr data, i32 size, ptr count, ptr overlapped) i32
   fn PeekNamedPipe(ptr handle, ptr data, i32 size, ptr read, ptr available, ptr left) i32
   fn c_kbhit() i32 as "_kbhit"
   fn GetConsoleMode(ptr handle, ptr mode) i32
   fn SetConsoleMode(ptr handle, i32 mode) i32
   fn SetConsoleCP(i32 page) i32
   fn SetConsoleOutputCP(i32 page) i32
   fn GetConsoleScreenBufferInfo(ptr handle, ptr info) i32
   fn SetConsoleCtrlHandler(ptr handler, i32 is_added) i32
}

;; ERROR_BROKEN_PIPE. A writer may get ERROR_NO_DATA for the same reason.
def int CLOSED_PIPE = 109
def int ERROR_NO_DATA = 232
def int FILE_TYPE_PIPE = 3
def int PROCESSED_LINE_AND_ECHO_INPUT = 7
def int VIRTUAL_TERMINAL_INPUT = 0x200
def int VIRTUAL_TERMINAL_PROCESSING = 4

mut int saved_input_mode = -1

fn handle_of(int stream) ptr { GetStdHandle(-10 - stream) }

;; -1 if the stream is not a console.
fn console_mode(int stream) int {
   def ptr mode = frame_bytes(4)
   GetConsoleMode(handle_of(stream), mode) != 0 ? peek32(mode) : -1
}

fn is_terminal(int stream) bool { console_mode(stream) >= 0 }

fn prepare_process() {
   if is_terminal(0) { SetConsoleCP(UTF_8) }
   if !is_terminal(1) { return }
   SetConsoleOutputCP(UTF_8)
   SetConsoleMode(handle_of(1), console_mode(1) | VIRTUAL_TERMINAL_PROCESSING)
}

;; Each C library has its own way to name `stdout`, and all take null for every stream.
fn flush_c_output() { c_fflush(nil) }

;; Gives 0, or the error.
@noinline
fn write_fully(int stream, ptr data, int size) int {
   def ptr written = frame_bytes(4)
   for(mut int done = 0 done < size done += peek32(written)){
      if WriteFile(handle_of(stream), data + done, size - done, written, nil) == 0 {
         return GetLastError() == ERROR_NO_DATA ? CLOSED_PIPE : GetLastError()
      }
   }
   0
}

;; Gives the number of bytes, or the error negated.
fn read_input(ptr data, int capacity) int {
   def ptr count = frame_bytes(4)
   if ReadFile(handle_of(0), data, capacity, count, nil) != 0 { return peek32(count) }
   GetLastError() == CLOSED_PIPE ? 0 : -GetLastError()
}

fn is_input_ready() bool {
   if is_terminal(0) { return c_kbhit() != 0 }
   if GetFileType(handle_of(0)) != FILE_TYPE_PIPE { return true }
   def ptr available = frame_bytes(4)
   PeekNamedPipe(handle_of(0), nil, 0, nil, available, nil) == 0 || peek32(available) > 0
}

;; The window's left, top, right and bottom cells stand from byte 10.
fn measure_terminal() int {
   def ptr info = frame_bytes(24)
   if GetConsoleScreenBufferInfo(handle_of(1), info) == 0 { return 0 }
   packed_size(peek16(info + 14) - peek16(info + 10) + 1, peek16(info + 16) - peek16(info + 12) + 1)
}

fn enter_raw_input() {
   saved_input_mode = console_mode(0)
   if saved_input_mode < 0 { return }
   def int raw = (saved_input_mode & ~PROCESSED_LINE_AND_ECHO_INPUT) | VIRTUAL_TERMINAL_INPUT
   if SetConsoleMode(handle_of(0), raw) == 0 {
      fail_for("cannot take the terminal", GetLastError())
   }
}

fn leave_raw_input() {
   if saved_input_mode >= 0 { SetConsoleMode(handle_of(0), saved_input_mode) }
}

fn watch_for_the_end() {
   c_at_exit(symbol_address(abandon_terminal))
   SetConsoleCtrlHandler(symbol_address(on_interrupt), 1)
}

;; With 0, the process goes on to end as it would have.
fn on_interrupt() int {
   abandon_terminal()
   0
}
