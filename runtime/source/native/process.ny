;; The start and the end of a program, its arguments and its environment.

extern "libc" {
   fn c_exit(i32 status) as "exit"
   fn c_getenv(ptr name) ptr as "getenv"
}

;; With no limit on its stack, an endless recursion would take all of the machine's memory.
def int LARGEST_STACK = 0x40000000

mut int argument_count = 0
mut ptr argument_list = nil

;; A library is given no arguments, and leaves the process that it is in as it finds it.
fn system_start(int count, ptr arguments) {
   argument_count = count
   argument_list = arguments
   if arguments { prepare_process() }
   if has_lock() { start_switching() }
   limit_stack()
}

;; An eighth of this thread's stack is left for the calls that are not checked, and for C's.
@noinline
fn limit_stack() {
   def int room = int_min(ptr_to_int(stack_pointer()) - ptr_to_int(stack_bottom()), LARGEST_STACK)
   set_stack_limit(stack_pointer() - (room - (room >> 3)))
}

;; The lock stays held, so no other thread gets any further.
fn system_exit(i32 status) {
   flush_output()
   c_exit(status)
}

fn system_arg_count() i32 { count_arguments() }

fn system_arg_read(i32 index, ptr data, i32 capacity) i32 {
   read_text_at(argument_texts(), count_arguments(), index, data, capacity)
}

fn system_env_count() i32 {
   def ptr texts = environment_texts()
   mut int count = 0
   while texts && peek_ptr(texts + count * WORD) { count += 1 }
   count
}

fn system_env_read(i32 index, ptr data, i32 capacity) i32 {
   read_text_at(environment_texts(), system_env_count(), index, data, capacity)
}

;; The amount that a text such as `80` or `512M` gives; 0 for null, and for any other text.
@noinline
fn amount_in(ptr text) int {
   if !text { return 0 }
   mut int amount = 0
   mut int at = 0
   while less_unsigned(peek8(text + at) - 0x30, 10) {
      if at == 18 { return 0 }
      amount = amount * 10 + (peek8(text + at) - 0x30)
      at += 1
   }
   def int unit = peek8(text + at)
   if unit == 0 || unit == 10 { return amount }
   def int shift = unit == 0x4b ? 10 : unit == 0x4d ? 20 : unit == 0x47 ? 30 : 0
   shift == 0 || peek8(text + at + 1) != 0 || leading_zeros(amount) <= shift ? 0 : amount << shift
}
