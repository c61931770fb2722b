;; needs: native
;; The other thread holds the mutex whenever it lets this one run.
use std.core
use std.os.thread
use std.os.time

def lock = mutex_new()
mut bool has_started = false

fn hog(any unused) {
   while true {
      mutex_lock(lock)
      has_started = true
      msleep(1)
      mutex_unlock(lock)
   }
}

thread_launch(hog)
while !has_started { msleep(1) }
mutex_lock(lock)
print("got it, and the program ends with its main thread")
