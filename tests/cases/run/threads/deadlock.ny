;; needs: native
use std.core
use std.os.thread
use std.os.time

def lock = mutex_new()
mutex_lock(lock)
try { mutex_lock(lock) } catch e { print(e) }

;; The last thread that could have released it ends.
thread_launch(fn(unused) { msleep(2) })
try { mutex_lock(lock) } catch e { print(e) }

def stuck = thread_spawn(fn(unused) { mutex_lock(lock) })
try { thread_join(stuck) } catch e { print(e.startswith("deadlock")) }
