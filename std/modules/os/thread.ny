;; Threads and mutexes. WebAssembly has one thread, so a program that starts another does not
;; compile.

use std.internal.handles as handles

fn _no_threads() never { panic(f"threads are not available on {ARCH}") }

@unavailable("threads")
fn thread_spawn(fnptr f, any arg = 0) any {
   "Starts `f(arg)` on a new thread."
   _no_threads()
}

@unavailable("threads")
fn thread_spawn_call(fnptr f, list args = []) any {
   "Starts `f`, with a list of arguments, on a new thread."
   _no_threads()
}

@unavailable("threads")
fn thread_join(any t) any {
   "Waits for a thread, and gives its result or raises its panic."
   _no_threads()
}

@unavailable("threads")
fn thread_launch(fnptr f, any arg = 0) int {
   "Starts `f(arg)` on a thread that nothing waits for."
   _no_threads()
}

@unavailable("threads")
fn thread_launch_call(fnptr f, list args = []) int {
   "Starts `f`, with a list of arguments, on a thread that nothing waits for."
   _no_threads()
}

fn mutex_new() handles.mutex {
   "A lock that is not held."
   handles.mutex(false)
}

fn mutex_lock(handles.mutex m) {
   "Takes the lock. Panics if it is held, since no other thread could ever release it."
   if m._locked { panic("deadlock: the mutex is already locked") }
   m._locked = true
}

fn mutex_unlock(handles.mutex m) {
   "Releases the lock."
   m._locked = false
}

fn mutex_free(handles.mutex m) {
   "Does nothing: a mutex is collected like any value."
   return
}
