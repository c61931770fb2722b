;; needs: native
;; One thread changes a list's length and kind while another reads it with no lock.
use std.core
use std.os.thread

mut bool is_over = false
mut int rounds = 0
def list shared = [1, 2, 3]

fn churn(any unused) {
   while !is_over {
      for item in [1, 2.5, "text", [4]] { shared.append(item) }
      while shared.len > 0 { shared.pop() }
      rounds += 1
   }
}

def t = thread_spawn(churn)
mut int strange = 0
while rounds < 50 {
   for item in shared {
      if ![1, 2, 3, 2.5, "text", [4]].contains(item) { strange += 1 }
   }
}
is_over = true
thread_join(t)
print(strange)
