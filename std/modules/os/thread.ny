;; Threads and mutexes. WebAssembly has one thread, so a program that starts another does not
;; compile for it.

use std.internal.handles as handles

def int _MOST_ARGUMENTS = 15

;; Nil if the system has no thread to spare.
fn _start(fnptr f, list args, bool is_joinable) any {
   if args.len > _MOST_ARGUMENTS {
      panic(f"a thread takes at most {_MOST_ARGUMENTS} arguments, got {args.len}")
   }
   if rt.is_native() { return rt.spawn_thread(f, rt.list_copy(args), is_joinable) }
   panic("`comptime` cannot start a thread")
}

@unavailable("threads", wasm)
fn thread_spawn(fnptr f, any arg = 0) handles.thread {
   "Starts `f(arg)` on a new thread."
   thread_spawn_call(f, [arg])
}

@unavailable("threads", wasm)
fn thread_spawn_call(fnptr f, list args = []) handles.thread {
   "Starts `f`, with a list of up to 15 arguments, on a new thread."
   def any spawned = _start(f, args, true)
   if spawned == nil { panic("cannot start another thread") }
   handles.thread(spawned)
}

@unavailable("threads", wasm)
fn thread_join(handles.thread t) any {
   "Waits for a thread, and gives its result or raises its panic."
   rt.is_native() ? rt.join_thread(t._spawned) : nil
}

@unavailable("threads", wasm)
fn thread_launch(fnptr f, any arg = 0) int {
   "Starts `f(arg)` on a thread that nothing waits for. Gives 0, or -1 if it cannot."
   thread_launch_call(f, [arg])
}

@unavailable("threads", wasm)
fn thread_launch_call(fnptr f, list args = []) int {
   "As `thread_launch`, with a list of up to 15 arguments. A panic in `f` ends the program."
   _start(f, args, false) == nil ? -1 : 0
}

fn mutex_new() handles.mutex {
   "A lock that is not held."
   handles.mutex(false)
}

fn mutex_lock(handles.mutex m) {
   "Waits for the lock, and takes it. Panics if no thread is left that could release it."
   if rt.has_lock() {
      ;; One that was woken and came too late is urgent, so that it cannot starve.
      mut bool was_late = false
      while m._locked && rt.wait_on(m, was_late) { was_late = true }
   }
   if m._locked { panic("deadlock: the mutex is already locked") }
   m._locked = true
}

fn mutex_unlock(handles.mutex m) {
   "Releases the lock."
   m._locked = false
   if rt.has_lock() { rt.wake(m) }
}

fn mutex_free(handles.mutex m) {
   "Does nothing: a mutex is collected like any value."
   return
}
