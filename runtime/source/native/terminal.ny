;; Whatever a program does to its terminal is undone when it ends, in whatever way.

;; Plain text, the cursor, wrapping and the ordinary screen: what `tui_end` writes.
def str TERMINAL_RESET = "\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1049l"

mut bool has_taken_terminal = false
mut bool is_watching_for_the_end = false

fn system_terminal_size() i32 {
   def int size = measure_terminal()
   if size != 0 { return size }
   def int columns = amount_in(c_getenv(str_data("COLUMNS\0")))
   packed_size(columns, amount_in(c_getenv(str_data("LINES\0"))))
}

fn packed_size(int columns, int rows) int {
   less_unsigned(columns - 1, 0xffff) && less_unsigned(rows - 1, 0xffff) ? (columns << 16) | rows : 0
}

fn system_terminal_mode(i32 raw) {
   flush_output()
   if raw == 0 { restore_terminal() } elif !has_taken_terminal { take_terminal() }
}

fn take_terminal() {
   if !is_watching_for_the_end { watch_for_the_end() }
   is_watching_for_the_end = true
   enter_raw_input()
   has_taken_terminal = true
   if is_terminal(1) && is_terminal(2) { postponed_size = 0 }
}

fn restore_terminal() {
   if !has_taken_terminal { return }
   has_taken_terminal = false
   leave_raw_input()
   write_fully(2, postponed_errors(), postponed_size)
   postponed_size = -1
}

;; For a program that ends on the alternate screen.
fn abandon_terminal() {
   if has_taken_terminal && is_terminal(1) {
      write_fully(1, str_data(TERMINAL_RESET), str_size(TERMINAL_RESET))
   }
   restore_terminal()
}
