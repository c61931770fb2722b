;; Tasks as functions. They take turns on one thread, and none starts until something awaits.

use std.os.async (async as future, async as Future, async as Task, async as detach)
use std.os.async (await as future_wait, await as run)
use std.internal.tasks as scheduler

fn async(fnptr f, any arg = 0) any {
   "Queues the call `f(arg)` and gives its task."
   scheduler.spawn(f, [arg])
}

fn await(any t) any {
   "Runs tasks until `t` has finished, and gives its result or raises its panic."
   scheduler.wait(t)
}

fn await_all(seq tasks) list {
   "The result of each task, in the order given."
   def list results = []
   for t in tasks { results.append(scheduler.wait(t)) }
   results
}

fn _zero() int { 0 }

fn yield_now() any {
   "A task that finishes, with 0, once those queued before it have had a turn."
   scheduler.spawn(_zero, [])
}

fn sleep_ms(f64 ms) any {
   "A task that finishes, with 0, in that many milliseconds. Others run while it is awaited."
   def int start = rt.host_clock_monotonic()
   def int duration = i64(ms * 1_000_000.0)
   scheduler.spawn_delayed(_zero, [], fn() { _pass_time(start, duration) })
}

fn _pass_time(int start, int duration) {
   while true {
      def int elapsed = rt.host_clock_monotonic() - start
      if elapsed >= duration { return }
      if !scheduler.run_next() { rt.host_sleep(duration - elapsed) }
   }
}

fn state(any t) int {
   "0 until the task starts. Other values are for debugging."
   scheduler.state(t)
}

fn backend() str {
   "How tasks are run: `stackless`."
   "stackless"
}
