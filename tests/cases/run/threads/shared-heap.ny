;; needs: native
;; Each thread keeps values in its frames, at several depths, while the others allocate.
use std.core
use std.os.thread

def lock = mutex_new()
def totals = {}

fn nest(int id, int depth) str {
   def mine = [f"{id}:{depth}", [depth]]
   for i in range(6) { mine[1].append(f"{i}") }
   def below = depth > 0 ? nest(id, depth - 1) : ""
   assert(mine[0] == f"{id}:{depth}" && mine[1] == [depth, "0", "1", "2", "3", "4", "5"], "changed")
   below + mine[0][-1]
}

fn work(int id) list {
   def made = []
   for round in range(5) {
      made.append(nest(id, id + round))
      mutex_lock(lock)
      def before = totals.get("rounds", 0)
      for pause in range(4) { made.append(made.pop()) }
      totals["rounds"] = before + 1
      mutex_unlock(lock)
   }
   made
}

for worker in [0, 1, 2, 3].map(fn(id) { thread_spawn(work, id) }) { print(thread_join(worker)) }
print(totals["rounds"])
