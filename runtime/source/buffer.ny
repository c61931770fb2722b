;; The arrays behind lists, dicts and big integers.

;; The items are in the tail. The collector traces the first `traced` of them, and ignores the rest.
struct Buffer { int traced }

def int BUFFER_TAIL = 16

@noinline
fn buffer_new(int size) Buffer { with_tail(Buffer(0), size) }

@noinline
fn buffer_zeroed(int size) Buffer {
   def Buffer buffer = buffer_new(size)
   if size > LONGEST_MOVED_BY_WORDS {
      fill_memory(address_of(buffer) + BUFFER_TAIL, 0, size)
   } else {
      for(mut at = 0 at * 8 < size ++at){ put_int(buffer, at, 0) }
   }
   buffer
}

fn buffer_of_nil(int count) Buffer {
   def Buffer buffer = buffer_new(count * 8)
   for(mut at = 0 at < count ++at){ put_value(buffer, at, nil) }
   buffer.traced = count
   buffer
}
