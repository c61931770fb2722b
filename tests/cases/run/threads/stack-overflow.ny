;; needs: native
;; exit: 1
;; stderr: stack overflow
use std.core
use std.os.thread

fn depth(int n) int { n == 0 ? 0 : (depth(n - 1) * 3 + 1) % 1000 }

print(thread_join(thread_spawn(depth, 10000)), depth(10000))
thread_join(thread_spawn(depth, -1))
