;; A thread can sleep until another wakes it, by way of an object that both know.

;; It lives in the frame of the thread that sleeps. `awaited` is null once that has been woken.
layout Sleeper { ptr awaited, ptr woken, *Sleeper next, bool is_urgent }

;; Those that have slept longest come first, after the urgent ones.
mut *Sleeper sleepers = nil
mut int awake_threads = 1

;; Gives false at once if no thread is left that could wake this one. It may also return for no
;; reason, so the caller tests again for what it is waiting for.
fn system_wait_on(any object, bool is_urgent) bool {
   if awake_threads == 1 && !has_callbacks() { return false }
   flush_output()
   sleep_on(address_of(object), is_urgent)
   true
}

@noinline
fn sleep_on(ptr awaited, bool is_urgent) {
   def *Sleeper sleeper = frame_bytes(32)
   sleeper.awaited = awaited
   sleeper.is_urgent = is_urgent
   sleeper.woken = frame_bytes(CONDITION_SIZE)
   fill_memory(sleeper.woken, 0, CONDITION_SIZE)
   add_sleeper(sleeper)
   def ptr context = suspend()
   lock_mutex(gate_mutex())
   open_gate()
   while sleeper.awaited { wait_condition(sleeper.woken, gate_mutex()) }
   pass_gate(ANY_TURN)
   unlock_mutex(gate_mutex())
   drop_condition(sleeper.woken)
   switch_to(context)
}

fn add_sleeper(*Sleeper sleeper) {
   mut *Sleeper before = nil
   mut *Sleeper after = sleepers
   while after && (after.is_urgent || !sleeper.is_urgent) {
      before = after
      after = after.next
   }
   sleeper.next = after
   if before { before.next = sleeper } else { sleepers = sleeper }
   awake_threads -= 1
}

;; Wakes one thread that waits on `object`, and tells whether there was one. An urgent one gets to
;; run before this one goes on.
fn system_wake(any object) bool {
   mut *Sleeper before = nil
   mut *Sleeper sleeper = sleepers
   while sleeper && sleeper.awaited != address_of(object) {
      before = sleeper
      sleeper = sleeper.next
   }
   if !sleeper { return false }
   rouse(sleeper, before)
   if sleeper.is_urgent { give_way() }
   true
}

;; The sleeper stays in its frame until it has the lock.
fn rouse(*Sleeper sleeper, *Sleeper before) {
   if before { before.next = sleeper.next } else { sleepers = sleeper.next }
   awake_threads += 1
   lock_mutex(gate_mutex())
   sleeper.awaited = nil
   gate().waiting += 1
   signal_condition(sleeper.woken)
   unlock_mutex(gate_mutex())
}
