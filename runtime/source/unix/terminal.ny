;; Raw input, and the ends of a program that bypass `system_exit`.

extern "libc" {
   fn c_tcgetattr(i32 fd, ptr settings) i32 as "tcgetattr"
   fn c_tcsetattr(i32 fd, i32 moment, ptr settings) i32 as "tcsetattr"
   fn c_sigaction(i32 signal, ptr action, ptr earlier) i32 as "sigaction"
   fn c_raise(i32 signal) i32 as "raise"
   ;; `atexit` itself is not in every shared C library.
   fn c_at_exit(ptr function, ptr argument, ptr library) i32 as "__cxa_atexit"
}

def int TERMIOS_SIZE = 80
def int SIGACTION_SIZE = 160
;; A bit for each of SEGV and BUS; and of HUP, INT, QUIT, ILL, ABRT, FPE and TERM.
def int FAULTS = 0x800 | (1 << SIGBUS)
def int OTHER_FATAL_SIGNALS = 0x815e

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

;; Its first word is the handler, which is null for the default action.
fn earlier_action(int signal) ptr { reserve(16 * SIGACTION_SIZE) + signal * SIGACTION_SIZE }

;; A signal that is ignored, or has a handler, stays as it was. A fault is an exception, since `ny`
;; has a handler for those, and lets them end the process all the same.
fn watch_for_the_end() {
   c_at_exit(symbol_address(abandon_terminal), nil, nil)
   for(mut int signal = 1 signal < 16 ++signal){
      if (((FAULTS | OTHER_FATAL_SIGNALS) >> signal) & 1) == 0 { continue }
      c_sigaction(signal, nil, earlier_action(signal))
      if !peek_ptr(earlier_action(signal)) || ((FAULTS >> signal) & 1) != 0 {
         c_signal(signal, symbol_address(on_fatal_signal))
      }
   }
}

;; A fault comes again by itself, to the earlier handler.
fn on_fatal_signal(int register) {
   ;; C passes 32 bits, and the rest of the register is arbitrary.
   def int signal = register & 0xff
   abandon_terminal()
   c_sigaction(signal, earlier_action(signal), nil)
   if !peek_ptr(earlier_action(signal)) { c_raise(signal) }
}

fn measure_terminal() int {
   def ptr size = frame_bytes(8)
   ask_window_size(1, size) ? packed_size(peek16(size + 2), peek16(size)) : 0
}
