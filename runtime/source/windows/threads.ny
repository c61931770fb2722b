;; Threads. A mutex or a condition starts as zeroed memory.

extern "libc" {
   fn c_begin_thread(
      ptr security, i32 stack, ptr function, ptr argument, i32 flags, ptr number,
   ) ptr as "_beginthreadex"
   fn CloseHandle(ptr handle) i32
   fn GetCurrentThreadId() u32
   fn lock_mutex(ptr mutex) as "AcquireSRWLockExclusive"
   fn unlock_mutex(ptr mutex) as "ReleaseSRWLockExclusive"
   fn SleepConditionVariableSRW(ptr condition, ptr mutex, i32 milliseconds, i32 flags) i32
   fn signal_condition(ptr condition) as "WakeConditionVariable"
   fn TlsAlloc() i32
   fn thread_value(i32 key) ptr as "TlsGetValue"
   fn set_thread_value(i32 key, ptr value) i32 as "TlsSetValue"
}

def int MUTEX_SIZE = 8
def int CONDITION_SIZE = 8
def int INFINITE = -1
def int STACK_SIZE_IS_A_RESERVATION = 0x10000

fn system_this_thread() int { GetCurrentThreadId() }

fn start_system_thread(ptr context) bool {
   def ptr start = symbol_address(thread_main)
   def ptr thread = c_begin_thread(
      nil, THREAD_STACK, start, context, STACK_SIZE_IS_A_RESERVATION, nil,
   )
   if thread { CloseHandle(thread) }
   thread != nil
}

fn wait_condition(ptr condition, ptr mutex) {
   SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
}

fn drop_condition(ptr condition) {}

fn new_thread_key() int {
   def int key = TlsAlloc()
   if key < 0 { out_of_memory() }
   key
}
