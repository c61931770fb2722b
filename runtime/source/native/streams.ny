;; The standard streams. Nothing that writes may recur: it has to report a full stack.

def int POSTPONED_CAPACITY = 0x10000

;; Whether standard output is a terminal: 1 or 0, and -1 until something is written.
mut int is_watched = -1
;; How much of standard error waits for the ordinary screen; -1 if it need not wait.
mut int postponed_size = -1

fn flush_if_due(ptr data, int size) {
   if is_watched < 0 { is_watched = is_terminal(1) ? 1 : 0 }
   if is_watched == 1 { flush_output() }
}

;; What C has printed is older than these bytes, since they are delivered before each call of C.
@noinline
fn deliver(int stream, ptr data, int size) {
   flush_c_output()
   def int error = stream == 1 ? write_fully(1, data, size) : write_error(data, size)
   if error == CLOSED_PIPE { c_exit(CLOSED_PIPE_STATUS) }
   if error != 0 { fail_for("cannot write the program's output", error) }
}

fn postponed_errors() ptr { reserve(POSTPONED_CAPACITY) }

;; Of what has to wait, the end is kept.
@noinline
fn write_error(ptr data, int size) int {
   if postponed_size < 0 { return write_fully(2, data, size) }
   def int added = int_min(size, POSTPONED_CAPACITY)
   def int kept = int_min(postponed_size, POSTPONED_CAPACITY - added)
   copy_memory(postponed_errors(), postponed_errors() + (postponed_size - kept), kept)
   copy_memory(postponed_errors() + kept, data + (size - added), added)
   postponed_size = kept + added
   0
}

;; Ends the program for an error of the system's. The caller has delivered the output.
fn fail_for(str what, int error) never {
   def ptr reason = describe_error(error)
   write_error(str_data("error: "), 7)
   write_error(str_data(what), str_size(what))
   write_error(str_data(": "), 2)
   write_error(reason, terminated_size(reason))
   write_error(str_data("\n"), 1)
   c_exit(1)
   trap()
}

;; Whoever supplies the input may be waiting for a prompt, so the output goes first.
@noinline
fn system_read(ptr data, i32 capacity) i32 {
   flush_output()
   def ptr context = release_lock()
   def int count = read_input(data, capacity)
   retake_lock(context)
   if count < 0 { fail_for("cannot read standard input", -count) }
   count
}

fn system_input_ready() i32 {
   flush_output()
   is_input_ready() ? 1 : 0
}

@noinline
fn system_sleep(int nanoseconds) {
   flush_output()
   if nanoseconds <= 0 { return }
   def ptr context = release_lock()
   pass_time(nanoseconds)
   retake_lock(context)
}
