;; Raw input, and the ends of a program that bypass `system_exit`.

extern "libc" {
   fn c_tcgetattr(i32 fd, ptr settings) i32 as "tcgetattr"
   fn c_tcsetattr(i32 fd, i32 moment, ptr settings) i32 as "tcsetattr"
   fn c_raise(i32 signal) i32 as "raise"
   ;; `atexit` itself is not in every shared C library.
   fn c_at_exit(ptr function, ptr argument, ptr library) i32 as "__cxa_atexit"
}

def int TERMIOS_SIZE = 80
;; A bit for each of HUP, INT, QUIT, ILL, ABRT, FPE, SEGV and TERM, and one for BUS.
def int FATAL_SIGNALS = 0x895e | (1 << SIGBUS)

mut bool has_saved_settings = false

fn saved_settings() ptr { reserve(TERMIOS_SIZE) }

;; Output is left alone, so `print` still starts a new line.
fn enter_raw_input() {
   has_saved_settings = c_tcgetattr(0, saved_settings()) == 0
   if !has_saved_settings { return }
   def ptr raw = frame_bytes(TERMIOS_SIZE)
   copy_memory(raw, saved_settings(), TERMIOS_SIZE)
   poke32(raw, peek32(raw) & ~IXON_AND_ICRNL)
   poke32(raw + LOCAL_MODES, peek32(raw + LOCAL_MODES) & ~ICANON_ECHO_ISIG_AND_IEXTEN)
   poke8(raw + VMIN_OFFSET, 1)
   poke8(raw + VTIME_OFFSET, 0)
   if c_tcsetattr(0, 0, raw) != 0 { fail_for("cannot take the terminal", errno()) }
}

fn leave_raw_input() {
   if has_saved_settings { c_tcsetattr(0, 0, saved_settings()) }
}

fn watch_for_the_end() {
   c_at_exit(symbol_address(abandon_terminal), nil, nil)
   for(mut int signal = 1 signal < 16 ++signal){
      if ((FATAL_SIGNALS >> signal) & 1) == 0 { continue }
      ;; A signal that is ignored, or has a handler, stays as it was.
      def ptr before = c_signal(signal, symbol_address(on_fatal_signal))
      if before { c_signal(signal, before) }
   }
}

;; C passes 32 bits, and the rest of the register is arbitrary.
fn on_fatal_signal(int register) {
   abandon_terminal()
   c_signal(register & 0xff, nil)
   c_raise(register & 0xff)
}

fn measure_terminal() int {
   def ptr size = frame_bytes(8)
   ask_window_size(1, size) ? packed_size(peek16(size + 2), peek16(size)) : 0
}
