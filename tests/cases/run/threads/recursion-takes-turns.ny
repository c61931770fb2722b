;; needs: native
;; The search has no loop, and ends only once the main thread has run again.
use std.os
use std.os.thread

mut bool is_called_off = false

fn search(int depth) int {
   is_called_off || depth == 0 ? 0 : search(depth - 1) + search(depth - 1)
}

def searcher = thread_spawn(search, 200)
msleep(5)
is_called_off = true
print(thread_join(searcher))
