;; needs: native
;; exit: 1
;; stderr: panics.ny:12:4: panic: [first]
use std.core
use std.os.thread
use std.os.time

fn fail_slowly(any name) {
   defer {
      try { msleep(2) panic("inner") } catch ignored { msleep(2) }
   }
   panic([name])
}

def threads = ["first", "second"].map(fn(name) { thread_spawn(fail_slowly, name) })
for t in threads {
   try { thread_join(t) } catch e { print("caught", e) }
}
try { thread_spawn_call(print, [0] * 16) } catch e { print(e) }
try { thread_join(thread_spawn_call(fail_slowly, [])) } catch e { print(e) }
print(threads[0])
thread_join(threads[0])
