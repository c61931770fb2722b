;; needs: native
;; exit: 1
;; stderr: detached-panic.ny:8:26: panic: lost
use std.core
use std.os.thread
use std.os.time

fn give_up(any unused) { panic("lost") }
print("before")
thread_launch(give_up)
while true { msleep(1) }
