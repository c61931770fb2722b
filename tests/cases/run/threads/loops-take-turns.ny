;; needs: native
;; No loop here blocks, and each ends only once another thread has run.
use std.core
use std.os.atomic
use std.os.thread

mut int step = 0
def items = []
def cell = atomic_i64()
struct Flag { bool is_up }
def flag = Flag(false)

@tailcall
fn spin_until(int wanted) int { step >= wanted ? step : spin_until(wanted) }

fn other(any unused) str {
   while step != 1 { }
   items.append("seen")
   again:
   if atomic_load(cell) == 0 { goto again }
   flag.is_up = true
   spin_until(2)
   "done"
}

def t = thread_spawn(other)
step = 1
while items.len == 0 { }
atomic_store(cell, 1)
while !flag.is_up { }
step = 2
print(items, thread_join(t))
