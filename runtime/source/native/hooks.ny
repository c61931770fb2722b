;; What stands around a call of C, and around a call from it. None of these panics. Their callers
;; follow the rule in `lock.ny`.

;; Each thread keeps its stack limit under this key, since finding it is slow.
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
   if stack_limit_key < 0 { stack_limit_key = new_thread_key() }
   set_stack_limit(thread_value(stack_limit_key))
   if !stack_limit() {
      limit_stack()
      set_thread_value(stack_limit_key, stack_limit())
   }
   context
}

@noinline
fn return_to_c(ptr context) {
   if held_output != 0 { flush_output() }
   if !context { return }
   drop_context(context)
   drop_lock()
}
