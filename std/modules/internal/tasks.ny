;; The scheduler behind `async` and `await`. A task runs on top of the stack of whoever awaits.

def int _QUEUED = 0
def int _RUNNING = 1
def int _RETURNED = 2
def int _PANICKED = 3

;; `outcome` is the result or the panic; where there are threads, first the one that runs the job.
;; An await that finds a `delay` calls it before it returns.
struct _Job { fnptr f, list arguments, int state, any outcome, ?fnptr delay, ?_Job next }

;; What a program holds. A pattern tells it from a struct of the program that has the same name. The
;; job is behind a function, which compares by identity, so a task stays one dict key as it runs.
enum task { Handle(fnptr job) }

impl task {
   fn _text(self t) str { "<task>" }
}

mut ?_Job _oldest = nil
mut ?_Job _newest = nil

fn spawn(fnptr f, list arguments) any { spawn_delayed(f, arguments, nil) }

fn spawn_delayed(fnptr f, list arguments, ?fnptr delay) any {
   def _Job job = _Job(f, arguments, _QUEUED, nil, delay, nil)
   def ?_Job before = _newest
   if before == nil { _oldest = job } else { before.next = job }
   _newest = job
   task.Handle(fn() _Job { job })
}

fn wait(any awaited) any {
   match awaited {
      task.Handle(job) -> _finish(job())
      _ -> awaited
   }
}

fn state(any t) int {
   match t {
      task.Handle(job) -> _state_of(job())
      _ -> rt.wrong_kind("state", "a task", t)
   }
}

fn _state_of(_Job job) int { job.state }

fn _finish(_Job job) any {
   while job.state == _QUEUED {
      if !run_next() { panic("the awaited task was dropped when the run that queued it ended") }
   }
   if rt.has_lock() {
      while job.state == _RUNNING && job.outcome != rt.this_thread() && rt.wait_on(job, false) {}
   }
   if job.state == _RUNNING { panic("deadlock: the awaited task can only go on after this one") }
   if job.state == _PANICKED { panic(job.outcome) }
   def ?fnptr delay = job.delay
   if delay != nil { delay() }
   job.outcome
}

;; Each run of a formula starts with this.
fn drop_queued() {
   _oldest = nil
   _newest = nil
}

;; Runs the oldest task that is queued, and tells whether there was one.
fn run_next() bool {
   def ?_Job job = _oldest
   if job == nil { return false }
   _oldest = job.next
   if job.next == nil { _newest = nil }
   job.next = nil
   job.state = _RUNNING
   if rt.has_lock() { job.outcome = rt.this_thread() }
   try {
      job.outcome = rt.apply(job.f, job.arguments)
      job.state = _RETURNED
   } catch thrown {
      job.outcome = thrown
      job.state = _PANICKED
   }
   if rt.has_lock() {
      while rt.wake(job) {}
   }
   true
}
