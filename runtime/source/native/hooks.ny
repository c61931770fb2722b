;; What stands around a call of C, and around a call from it. None of these panics. Their callers
;; follow the rule in `lock.ny`.

;; What a call from C leaves of a large stack, for the calls that are not checked.
def int STACK_MARGIN = 0x20000

;; Each thread keeps the bottom of its stack and its limit under these keys, since asking is slow.
mut int stack_bottom_key = -1
mut int stack_limit_key = -1

;; Output is delivered first, since C may write too, or may never return.
@inline
fn leave_for_c() ptr {
   if held_output != 0 { flush_output() }
   release_lock()
}

@inline
fn return_from_c(ptr context) { retake_lock(context) }

;; For any thread. It gives null on one that has the lock: there C's `exit` is calling back, or a
;; signal has come. Lowering knows that a program which reaches this function needs the lock.
@noinline
fn enter_from_c() ptr {
   if !take_lock() { return nil }
   def ptr context = new_context()
   switch_to(context)
   limit_stack_of_c()
   ;; C may have come back through any number of frames.
   if stack_pointer() < stack_limit() { stack_overflow() }
   context
}

;; C may call on a stack that is not the thread's, such as a coroutine's. Its end is unknown.
fn limit_stack_of_c() {
   if stack_bottom_key < 0 {
      stack_bottom_key = new_thread_key()
      stack_limit_key = new_thread_key()
   }
   if !thread_value(stack_bottom_key) { set_thread_value(stack_bottom_key, stack_bottom()) }
   def ptr bottom = thread_value(stack_bottom_key)
   def int room = ptr_to_int(stack_pointer()) - ptr_to_int(bottom)
   if room > 0 && !thread_value(stack_limit_key) {
      set_thread_value(stack_limit_key, bottom + int_min(room >> 3, STACK_MARGIN))
   }
   set_stack_limit(room > 0 ? thread_value(stack_limit_key) : nil)
}

@noinline
fn return_to_c(ptr context) {
   if held_output != 0 { flush_output() }
   if !context { return }
   drop_context(context)
   drop_lock()
}
