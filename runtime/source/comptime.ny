;; Hands the value of a `comptime` expression to the compiler. A value is its kind, then its parts,
;; all as 8-byte words; a string or a sequence starts with its size.

def int CONSTANT_STREAM = 3
def int DEEPEST_CONSTANT = 100
def int KIND_NIL = 3
def int KIND_BOOL = 4

fn write_comptime_result(any value) int {
   ;; A refusal is about the whole expression, not about its last call.
   set_current_site(0)
   write_constant(value, 0)
   0
}

fn write_word(int word) {
   def ptr buffer = reserve(8)
   poke64(buffer, word)
   host_write(CONSTANT_STREAM, buffer, 8)
}

fn write_sized(ptr data, int size) {
   write_word(size)
   host_write(CONSTANT_STREAM, data, size)
}

fn write_constant(any value, int depth) {
   if depth > DEEPEST_CONSTANT { panic_with_text("its value is nested too deeply, or holds itself") }
   if is_function(value) || is_ptr(value) || is_kwarg(value) {
      panic_with_text("a function, a pointer or a task cannot be a constant")
   }
   if is_nil(value) {
      write_word(KIND_NIL)
   } elif is_bool(value) {
      write_word(KIND_BOOL)
      write_word(as_bool(value) ? 1 : 0)
   } elif is_int(value) {
      write_word(KIND_INT)
      write_word(as_int(value))
   } elif is_float(value) {
      write_word(KIND_FLOAT)
      write_word(float_bits(as_float(value)))
   } else {
      write_word(kind_of(value))
      write_contents(value, depth + 1)
   }
}

fn write_contents(any object, int depth) {
   if is_str(object) {
      write_sized(str_data(as_str(object)), str_size(as_str(object)))
   } elif is_bigint(object) {
      write_contents(to_str(object), depth)
   } elif is_bytes(object) {
      write_sized(bytes_data(as_bytes(object)), bytes_size(as_bytes(object)))
   } elif is_range(object) {
      write_word(range_start(as_range(object)))
      write_word(range_stop(as_range(object)))
      write_word(range_step(as_range(object)))
   } elif is_record(object) {
      def int fields = record_size(object) < 0 ? 0 : record_size(object)
      write_word(fields)
      for(mut at = 0 at < fields ++at){ write_constant(record_field(object, at), depth) }
   } else {
      def any items = iteration_source(object)
      write_word(iteration_len(items) * (is_dict(object) ? 2 : 1))
      for(mut at = 0 at < iteration_len(items) ++at){
         write_constant(iteration_item(items, at), depth)
         if is_dict(object) { write_constant(index_read(object, iteration_item(items, at)), depth) }
      }
   }
}
