;; needs: native
use std.core
use std.os.thread
use std.os.time

fn slowly(int n) int {
   msleep(2)
   n * n
}

;; A task may be run by either thread, and be awaited by the other meanwhile.
fn sum_of_tasks(int first) int {
   def a = async slowly(first)
   def b = async slowly(first + 1)
   msleep(1)
   def int later = await b
   later + await a
}
print([1, 10].map(fn(first) { thread_spawn(sum_of_tasks, first) }).map(thread_join))

def lock = mutex_new()
def line = chan(3)

fn guarded(fnptr action) any {
   mutex_lock(lock)
   defer { mutex_unlock(lock) }
   action()
}

thread_launch(fn(count) {
   for n in range(count) {
      while !guarded(fn() { chan_send(line, n) }) { msleep(0.1) }
   }
   guarded(fn() { chan_close(line) })
}, 10)

def received = []
while true {
   def got = guarded(fn() { chan_try_recv(line) })
   if got["ok"] { received.append(got["value"]) } elif got["closed"] { break }
}
print(received)
