;; Gathers standard output. It is delivered before anything goes to standard error, so the two keep
;; their order when they share a destination.

def int OUTPUT_CAPACITY = 16384
;; What a shell reports for a command that a closed pipe ended.
def int CLOSED_PIPE_STATUS = 141

mut int held_output = 0

fn output_buffer() ptr { reserve(OUTPUT_CAPACITY) }

@noinline
fn system_write(i32 stream, ptr data, i32 size) {
   if stream != 1 || size > OUTPUT_CAPACITY - held_output { flush_output() }
   if stream != 1 || size > OUTPUT_CAPACITY { return deliver(stream, data, size) }
   copy_memory(output_buffer() + held_output, data, size)
   held_output += size
   flush_if_due(data, size)
}

@noinline
fn flush_output() {
   def int size = held_output
   held_output = 0
   deliver(1, output_buffer(), size)
}

fn system_terminal_draw(ptr data, i32 size) {
   flush_output()
   deliver(1, data, size)
}
