;; Starting threads, and waiting for them.

;; `outcome` is the result, or the panic and its `site`.
struct Thread { fnptr function, list arguments, any outcome, int site, int state, bool is_joinable }

extern "intrinsic" {
   fn as_thread(any value) Thread
}

def int THREAD_STACK = 0x800000
def int THREAD_RUNNING = 0
def int THREAD_RETURNED = 1
def int THREAD_PANICKED = 2

;; Gives nil if the system has no thread to spare. Lowering knows that a program which reaches
;; this function has threads.
@noinline
fn system_spawn_thread(fnptr function, list arguments, bool is_joinable) any {
   def Thread thread = Thread(function, arguments, nil, 0, THREAD_RUNNING, is_joinable)
   def *Context context = new_context()
   def ptr first_frame = frame_bytes(8)
   poke64(first_frame, bits_of(thread))
   save_frames(context, first_frame, 8)
   context.site = current_site()
   if !start_system_thread(context) {
      drop_context(context)
      return nil
   }
   awake_threads += 1
   thread
}

;; What the system calls on the new thread.
@noinline
fn thread_main(ptr context) int {
   take_lock()
   switch_to(context)
   limit_stack()
   run_thread()
   drop_context(context)
   drop_lock()
   0
}

@noinline
fn run_thread() {
   def Thread thread = as_thread(value_of(peek64(frames_start)))
   try {
      thread.outcome = apply(thread.function, thread.arguments)
      thread.state = THREAD_RETURNED
   } catch value {
      thread.outcome = value
      thread.site = pending_site()
      thread.state = THREAD_PANICKED
   }
   if thread.state == THREAD_PANICKED && !thread.is_joinable {
      thrown = Thrown(thread.outcome)
      report_panic()
   }
   while system_wake(thread) {}
   awake_threads -= 1
   ;; If all the others sleep, one of them has to find that out.
   if awake_threads == 0 && sleepers { rouse(sleepers, nil) }
}

fn system_join_thread(any spawned) any {
   def Thread thread = as_thread(spawned)
   while thread.state == THREAD_RUNNING {
      if !system_wait_on(thread, false) { panic_with_text("deadlock: every thread is waiting") }
   }
   if thread.state == THREAD_PANICKED { resume_panic(Thrown(thread.outcome), thread.site) }
   thread.outcome
}

;; The call of a `@thread` function.
fn call_on_thread(fnptr function, list arguments, bool is_value_used) any {
   def any thread = system_spawn_thread(function, arguments, is_value_used)
   if is_nil(thread) { panic_with_text("cannot start another thread") }
   is_value_used ? system_join_thread(thread) : nil
}
