;; The arguments of C functions, and the functions that C can call.

extern "program" {
   ;; The C function that calls this function value, or null; and the other way round, or nil.
   fn callback_address(any function) ptr
   fn callback_at(ptr address) any
}

;; For a string, one with the same bytes and a NUL after them. Any other value stays as it is.
@inline
fn c_terminated(any value) any { is_str(value) ? str_terminated(as_str(value)) : value }

;; An object takes up whole words, so most strings have a byte to spare.
fn str_terminated(str text) str {
   def int size = str_size(text)
   if is_nil(text.storage) && (size & 7) != 0 {
      poke8(str_data(text) + size, 0)
      return text
   }
   def str copy = str_allocate(size + 1)
   copy_bytes(str_data(copy), str_data(text), size)
   poke8(str_data(copy) + size, 0)
   copy
}

@inline
fn c_address(any value) ptr {
   if is_str(value) { return str_data(as_str(value)) }
   if is_bytes(value) { return bytes_data(as_bytes(value)) }
   value
}

;; The bits of a variadic argument.
fn c_word(any value) int {
   if is_float(value) { return float_bits(as_float(value)) }
   if is_bool(value) { return as_bool(value) ? 1 : 0 }
   if is_int(value) || is_bigint(value) { return expect_int(value, "int") }
   if is_function(value) { return ptr_to_int(c_function_pointer(value)) }
   ptr_to_int(c_address(value))
}

;; A call that the optimizer keeps, and with it the object that C had an address in.
@noinline
fn keep_alive(any value) {}

fn c_function_pointer(any value) ptr {
   if !is_function(value) { return expect_ptr(value, "fnptr") }
   def ptr address = callback_address(value)
   if !address {
      panic_with_text("C can call only a top-level function whose parameters have C's types")
   }
   address
}

;; A `fnptr` field holds a C function where there can be one, and else what a managed field does.
fn keep_function(any function) int {
   def ptr address = callback_address(function)
   address ? ptr_to_int(address) : keep_value(function)
}

fn kept_function(int bits) any { callback_at(int_to_ptr(bits)) ?? kept_value(bits) }

@inline
fn c_struct(ptr block) ptr {
   if !block { panic_with_text("a struct that C takes by value cannot be null") }
   block
}
