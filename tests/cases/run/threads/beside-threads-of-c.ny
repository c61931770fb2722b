;; needs: native
use std.core
use std.os.thread

extern {
   fn pthread_create(ptr thread, ptr attributes, fnptr start, ptr argument) i32
   fn pthread_join(u64 thread, ptr result) i32
   fn c_free(ptr block) as "free"
   fn strdup(str text) ptr
}

def lock = mutex_new()
def rows = []

fn work(any unused) {
   for round in range(20) {
      def row = [f"{round}"]
      mutex_lock(lock)
      def before = rows.len
      ;; Either side frees the other's blocks, and each call lets another thread in.
      c_free(malloc(8))
      free(strdup("text"))
      for n in range(3) { row.append(f"{n}") }
      assert(rows.len == before, "the mutex did not hold")
      rows.append(row)
      mutex_unlock(lock)
   }
}

fn start(ptr unused) ptr {
   work(nil)
   nil
}

with ptr theirs = malloc(16) {
   for at in [0, 8] { assert(pthread_create(theirs + at, nil, start, nil) == 0, "no thread") }
   [thread_spawn(work), thread_spawn(work)].each(thread_join)
   for at in [0, 8] { pthread_join(load64_i(theirs, at), nil) }
}
print(rows.len, rows.filter(fn(row) { row[1:] != ["0", "1", "2"] }))
