;; The process, and its signals.

extern "libc" {
   fn c_getpid() i32 as "getpid"
   fn c_strerror(i32 error) ptr as "strerror"
   fn c_signal(i32 signal, ptr handler) ptr as "signal"
}

def int SIGPIPE = 13

fn errno() int { peek32(c_errno_location()) }

fn describe_error(int error) ptr { c_strerror(error) }

fn system_process_id() int { c_getpid() }

fn count_arguments() int { argument_count }

fn argument_texts() ptr { argument_list }

;; A handler, unlike ignoring the signal, is not passed on to the programs that this one starts.
fn prepare_process() { c_signal(SIGPIPE, symbol_address(on_closed_pipe)) }

;; C code may be the writer. For any pipe but standard output, the write just fails.
fn on_closed_pipe() {
   if (poll_stream(1, POLLOUT, 0) & POLLERR_AND_POLLHUP) != 0 { c_exit(CLOSED_PIPE_STATUS) }
}
