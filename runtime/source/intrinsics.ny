;; Functions that have no body here: the compiler, the program or the host supplies each.

;; Each of these is one or two NYIR instructions.
extern "intrinsic" {
   ;; `is_x` and `as_x` exist for every kind and for every struct of the runtime, by its name in
   ;; lower case, once they are declared here. `as_x` does not check.
   fn is_nil(any value) bool
   fn is_bool(any value) bool
   fn is_int(any value) bool
   fn is_float(any value) bool
   fn is_ptr(any value) bool
   fn is_str(any value) bool
   fn is_list(any value) bool
   fn is_tuple(any value) bool
   fn is_dict(any value) bool
   fn is_set(any value) bool
   fn is_bytes(any value) bool
   fn is_range(any value) bool
   fn is_bigint(any value) bool
   fn is_function(any value) bool
   fn is_kwarg(any value) bool
   fn is_ok(any value) bool
   fn is_err(any value) bool
   ;; A Result, or a struct or enum value that the program or `std` declares.
   fn is_record(any value) bool

   fn as_bool(any value) bool
   fn as_int(any value) int
   fn as_float(any value) f64
   fn as_ptr(any value) ptr
   fn as_str(any value) str
   fn as_list(any value) list
   fn as_tuple(any value) tuple
   fn as_dict(any value) dict
   fn as_set(any value) set
   fn as_bytes(any value) bytes
   fn as_range(any value) range
   fn as_bigint(any value) bigint
   fn as_function(any value) fnptr
   fn as_kwarg(any value) Kwarg
   ;; The kind in a heap object's header. Each variant of a record has its own.
   fn kind_of(any object) int
   ;; False if nothing in the module tags a float. What it guards is then dropped.
   fn has_floats() bool
   ;; Calls a function value as `calls.ny` describes.
   fn call_packed(fnptr callee, int count, list arguments) any

   ;; The 64 bits of a value, and the value that has given bits.
   fn bits_of(any value) int
   fn value_of(int bits) any
   ;; A value that no program can see. It stands for an argument or an entry that is not there.
   fn absent() any

   ;; The address of a heap object. The object stays alive while this pointer, or one made from it
   ;; with `+`, is used in the same function or is an argument of a running call. A pointer that a
   ;; loop advances keeps nothing alive: index from a fixed one.
   fn address_of(any object) ptr
   ;; The object that `constructor` builds, followed by `size` uninitialized bytes: its tail.
   fn with_tail(any constructor, int size) any
   ;; Zeroed memory of a constant size, one block for each place where this is written.
   fn reserve(int size) ptr

   ;; Unchecked access to the tail of a `Buffer` or a tuple, as an array.
   fn int_at(any array, int index) int
   fn float_at(any array, int index) f64
   fn value_at(any array, int index) any
   fn u32_at(any array, int index) int
   fn put_int(any array, int index, int item)
   fn put_float(any array, int index, f64 item)
   fn put_value(any array, int index, any item)
   fn put_u32(any array, int index, int item)

   ;; Raw memory. Narrow loads are zero-extended.
   fn peek8(ptr at) int
   fn peek16(ptr at) int
   fn peek32(ptr at) int
   fn peek64(ptr at) int
   fn peek_ptr(ptr at) ptr
   fn poke8(ptr at, int bits)
   fn poke16(ptr at, int bits)
   fn poke32(ptr at, int bits)
   fn poke64(ptr at, int bits)
   fn poke_ptr(ptr at, ptr target)
   fn copy_memory(ptr to, ptr from, int size)
   fn fill_memory(ptr to, int byte, int size)
   ;; The bytes that `peek_ptr` and `poke_ptr` move: a constant, 4 or 8.
   fn pointer_size() int
   fn ptr_to_int(ptr at) int
   fn int_to_ptr(int address) ptr

   fn leading_zeros(int bits) int
   fn trailing_zeros(int bits) int
   fn count_ones(int bits) int
   fn rotate_left(int bits, int count) int
   ;; Rotates the low 32 bits, and clears the others.
   fn rotate_left_32(int bits, int count) int
   fn shift_right_unsigned(int bits, int count) int
   fn less_unsigned(int a, int b) bool
   ;; These four do not test for a zero divisor, nor the first for the least int over -1.
   fn quotient(int a, int b) int
   fn remainder(int a, int b) int
   fn quotient_unsigned(int a, int b) int
   fn remainder_unsigned(int a, int b) int

   ;; IEEE division, which gives an infinity or nan where `/` panics.
   fn float_quotient(f64 a, f64 b) f64
   fn float_sqrt(f64 x) f64
   fn float_abs(f64 x) f64
   fn float_floor(f64 x) f64
   fn float_ceil(f64 x) f64
   fn float_trunc(f64 x) f64
   fn float_bits(f64 x) int
   fn float_from_bits(int bits) f64
   fn f32_bits(f32 x) int
   fn f32_from_bits(int bits) f32

   ;; Starts unwinding. Only `panic` and the accesses of `guessed.ny` call it.
   fn unwind() never
   fn trap() never
   ;; The place of the latest call from the program into the library, packed as in `panic.ny`.
   fn current_site() int
   fn set_current_site(int site)

   ;; The shadow stack holds every root, from `roots_start` up to `roots_end`.
   fn roots_start() ptr
   fn roots_end() ptr
   fn set_roots_end(ptr end)
   ;; Where the heap may start, and where the memory that it can use ends.
   fn heap_start() ptr
   fn memory_end() int
   ;; Adds pages of 64 KiB, and tells whether it could.
   fn grow_memory(int pages) bool
   fn gc_stress() bool
   ;; Native only. A recursion ends when the stack pointer goes below the limit.
   fn stack_pointer() ptr
   fn stack_limit() ptr
   fn set_stack_limit(ptr limit)
   ;; Native only. Uninitialized memory of a constant size, which lasts until the function returns.
   fn frame_bytes(int size) ptr
   ;; Native only. The address that C has for a function of the runtime or for an extern, by name.
   fn symbol_address(fnptr function) ptr
   ;; The system and the processor of the target, as `OS` and `ARCH` give them.
   fn target_os() str
   fn target_arch() str
}

;; The first three are constants. What `if` guards with one that is false is not compiled, so it
;; may call the others, which only native targets have, as `system_x`.
extern "intrinsic" {
   fn is_native() bool
   ;; Whether C can call the module, on any thread; whether that is so or it starts threads.
   fn has_callbacks() bool
   fn has_lock() bool

   fn process_id() int
   fn working_folder() str
   fn spawn_thread(fnptr function, list arguments, bool is_joinable) any
   fn join_thread(any spawned) any
   fn this_thread() int
   fn wait_on(any object, bool is_urgent) bool
   fn wake(any object) bool
   fn poll()
   fn mark_other_threads()
}

;; Lowering writes these for each program, from the types that it declares.
extern "program" {
   ;; What `type` says of a record: `Shape`, `result`.
   fn record_type(any record) str
   ;; What a record's text starts with: `Shape.Circle`, `ok`.
   fn record_name(any record) str
   ;; The number of fields; -1 for a variant that is written without parentheses.
   fn record_size(any record) int
   fn record_field(any record, int index) any
   ;; The result of the method `_text` of a struct of `std`, or nil if it has none.
   fn record_text(any record) any
   ;; Applies a declared operator, chosen by run-time types; `absent()` if none matches. `symbol`
   ;; is a constant of `operators.ny`: the position in `+ - * / % ^ & | ^^ << >> == != < <= > >=`.
   fn declared_operator(int symbol, any left, any right) any
   ;; The variant of this kind, with these fields; nil if the host may not build it.
   fn record_build(int kind, list fields) any
   fn source_name(int file) str
}

;; The host imports. The table in `host-imports` says what each does.
extern "nytrix_v1" {
   fn host_write(i32 stream, ptr data, i32 size) as "write"
   fn host_read(ptr data, i32 capacity) i32 as "read"
   fn host_exit(i32 status) as "exit"
   fn host_arg_count() i32 as "arg_count"
   fn host_arg_read(i32 index, ptr data, i32 capacity) i32 as "arg_read"
   fn host_env_count() i32 as "env_count"
   fn host_env_read(i32 index, ptr data, i32 capacity) i32 as "env_read"
   fn host_clock_wall() int as "clock_wall"
   fn host_clock_monotonic() int as "clock_monotonic"
   fn host_sleep(int nanoseconds) as "sleep"
   fn host_entropy() int as "entropy"
   fn host_input_ready() i32 as "input_ready"
   fn host_terminal_size() i32 as "terminal_size"
   fn host_terminal_mode(i32 raw) as "terminal_mode"
   fn host_terminal_draw(ptr data, i32 size) as "terminal_draw"
   fn host_window_open(i32 width, i32 height, ptr title, i32 size) i32 as "window_open"
   fn host_window_size() i32 as "window_size"
   fn host_window_draw(ptr commands, i32 size) as "window_draw"
   fn host_window_event() i32 as "window_event"
   fn host_window_close() as "window_close"
   fn host_file_read(ptr path, i32 path_size) i32 as "file_read"
   fn host_file_list(ptr path, i32 path_size) i32 as "file_list"
   fn host_file_take(ptr data, i32 capacity) i32 as "file_take"
   fn host_file_write(ptr path, i32 path_size, ptr data, i32 size, i32 append) i32 as "file_write"
   fn host_file_kind(ptr path, i32 path_size) i32 as "file_kind"
   fn host_file_remove(ptr path, i32 path_size) i32 as "file_remove"
   fn host_file_rename(ptr from, i32 from_size, ptr to, i32 to_size) i32 as "file_rename"
}
