;; POSIX threads. A mutex or a condition starts as zeroed memory.

extern "libc" {
   fn pthread_self() ptr
   fn pthread_attr_init(ptr attributes) i32
   fn pthread_attr_setstacksize(ptr attributes, int size) i32
   fn pthread_attr_destroy(ptr attributes) i32
   fn pthread_create(ptr thread, ptr attributes, ptr function, ptr argument) i32
   fn pthread_detach(ptr thread) i32
   fn pthread_mutex_lock(ptr mutex) i32
   fn pthread_mutex_unlock(ptr mutex) i32
   fn pthread_cond_wait(ptr condition, ptr mutex) i32
   fn pthread_cond_signal(ptr condition) i32
   fn pthread_cond_destroy(ptr condition) i32
   fn pthread_key_create(ptr key, ptr destructor) i32
   fn thread_value(int key) ptr as "pthread_getspecific"
   fn set_thread_value(int key, ptr value) i32 as "pthread_setspecific"
}

def int MUTEX_SIZE = 64
def int CONDITION_SIZE = 48
def int ATTRIBUTES_SIZE = 64

fn system_this_thread() int { ptr_to_int(pthread_self()) }

fn start_system_thread(ptr context) bool {
   def ptr attributes = frame_bytes(ATTRIBUTES_SIZE)
   def ptr thread = frame_bytes(8)
   pthread_attr_init(attributes)
   pthread_attr_setstacksize(attributes, THREAD_STACK)
   def int error = pthread_create(thread, attributes, symbol_address(thread_main), context)
   pthread_attr_destroy(attributes)
   if error == 0 { pthread_detach(peek_ptr(thread)) }
   error == 0
}

fn lock_mutex(ptr mutex) { pthread_mutex_lock(ready_mutex(mutex)) }

fn unlock_mutex(ptr mutex) { pthread_mutex_unlock(mutex) }

fn wait_condition(ptr condition, ptr mutex) { pthread_cond_wait(ready_condition(condition), mutex) }

fn signal_condition(ptr condition) { pthread_cond_signal(ready_condition(condition)) }

fn drop_condition(ptr condition) { pthread_cond_destroy(ready_condition(condition)) }

fn new_thread_key() int {
   def ptr key = frame_bytes(8)
   poke64(key, 0)
   if pthread_key_create(key, nil) != 0 { out_of_memory() }
   peek64(key)
}
