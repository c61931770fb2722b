;; The one lock around managed code. A module has it only if a second thread can get in.
;;
;; Without the lock a thread must touch no global and no root, not even in code that the compiler
;; adds. So a function that releases it is never inlined and holds no value: its callers root them.

;; All that threads share without the lock. It is raw memory, which the optimizer reads again after
;; a call of C, and `gate_mutex` guards it. `holder` is 0 while the lock is free.
layout Gate { int holder, int waiting, int turn }

def int ANY_TURN = -1

fn gate() *Gate { reserve(24) }

fn gate_mutex() ptr { reserve(MUTEX_SIZE) }

fn gate_opened() ptr { reserve(CONDITION_SIZE) }

;; These two need the gate's mutex. The caller of the first counts among those waiting.
fn pass_gate(int unwanted_turn) {
   while gate().holder != 0 || gate().turn == unwanted_turn {
      wait_condition(gate_opened(), gate_mutex())
   }
   gate().holder = system_this_thread()
   gate().waiting -= 1
   gate().turn += 1
}

fn open_gate() {
   gate().holder = 0
   if gate().waiting > 0 { signal_condition(gate_opened()) }
}

;; False if this thread had the lock already.
@noinline
fn take_lock() bool {
   lock_mutex(gate_mutex())
   def bool is_new = gate().holder != system_this_thread()
   if is_new {
      gate().waiting += 1
      pass_gate(ANY_TURN)
   }
   unlock_mutex(gate_mutex())
   is_new
}

@noinline
fn drop_lock() {
   lock_mutex(gate_mutex())
   open_gate()
   unlock_mutex(gate_mutex())
}

;; These two stand around what may block.
@inline
fn release_lock() ptr {
   if has_lock() {
      def ptr context = suspend()
      drop_lock()
      return context
   }
   nil
}

@inline
fn retake_lock(ptr context) {
   if has_lock() {
      def int error = errno()
      take_lock()
      switch_to(context)
      poke32(c_errno_location(), error)
   }
}

;; Taking turns

def int PASSES_BETWEEN_LOOKS = 256
def int TURN_NANOSECONDS = 2000000

mut int passes_left = 0
;; 0 until a thread is seen waiting.
mut int turn_ends = 0

;; Lowering puts this in each function and loop of the program, and in none of the library's. So no
;; thread sees one of the library's structures half changed.
@inline
fn system_poll() {
   passes_left -= 1
   if passes_left < 0 { consider_others() }
}

@cold
fn consider_others() {
   passes_left = gc_stress() ? 2 : PASSES_BETWEEN_LOOKS
   lock_mutex(gate_mutex())
   def bool is_awaited = gate().waiting > 0
   unlock_mutex(gate_mutex())
   if !is_awaited { return }
   def int now = system_clock_monotonic()
   if turn_ends == 0 { turn_ends = now + TURN_NANOSECONDS }
   if now < turn_ends && !gc_stress() { return }
   turn_ends = 0
   give_way()
}

;; Lets another thread have the lock first. One must be waiting for it.
@noinline
fn give_way() {
   def ptr context = suspend()
   lock_mutex(gate_mutex())
   open_gate()
   gate().waiting += 1
   pass_gate(gate().turn)
   unlock_mutex(gate_mutex())
   switch_to(context)
}
