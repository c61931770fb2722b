;; The host functions over the C library. For a native target, lowering calls `system_x` wherever
;; the library calls `host_x`.

def int OUTPUT_CAPACITY = 16384

mut int argument_count = 0
mut ptr argument_list = nil
mut int held_output = 0

fn system_start(int count, ptr arguments) {
   argument_count = count
   argument_list = arguments
   limit_stack()
}

;; An eighth of this thread's stack is left for the calls that are not checked.
@noinline
fn limit_stack() {
   def ptr bottom = stack_bottom()
   set_stack_limit(bottom + ((ptr_to_int(stack_pointer()) - ptr_to_int(bottom)) >> 3))
}

fn output_buffer() ptr { reserve(OUTPUT_CAPACITY) }

@noinline
fn system_write(i32 stream, ptr data, i32 size) {
   if stream != 1 || size > OUTPUT_CAPACITY - held_output { flush_output() }
   if stream != 1 || size > OUTPUT_CAPACITY { return deliver(stream, data, size) }
   copy_bytes(output_buffer() + held_output, data, size)
   held_output += size
}

@noinline
fn flush_output() {
   def int size = held_output
   held_output = 0
   deliver(1, output_buffer(), size)
}

fn system_exit(i32 status) {
   flush_output()
   c_exit(status)
}
