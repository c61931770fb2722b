;; Zero-filled raw arrays of numbers. Access is unchecked, and an array lives until the program
;; ends.

;; The length stands in a header before the first element. This size keeps the elements aligned.
def int _HEADER = 16

fn _new(int n, int element_size) ptr {
   def int length = max(n, 0)
   def ptr block = length < (1 << 40) ? zalloc(_HEADER + length * element_size) : nil
   if !block { panic(f"out of memory for an array of {length} elements") }
   store64_i(block, length)
   block + _HEADER
}

fn tbuf_len(ptr buf) int {
   "The number of elements."
   load64_i(buf, -_HEADER)
}

fn f64buf_new(int n) ptr {
   "A pointer to the first of `n` zeros of type `f64`."
   _new(n, 8)
}

@inline
fn f64buf_load(ptr buf, int i) f64 {
   "Element `i`."
   load64_f64(buf, i * 8)
}

@inline
fn f64buf_store(ptr buf, int i, f64 v) {
   "Converts `v` and writes it to element `i`."
   store64_f64(buf, v, i * 8)
}

fn f32buf_new(int n) ptr {
   "A pointer to the first of `n` zeros of type `f32`."
   _new(n, 4)
}

@inline
fn f32buf_load(ptr buf, int i) f64 {
   "Element `i`."
   load32_f32(buf, i * 4)
}

@inline
fn f32buf_store(ptr buf, int i, f64 v) {
   "Converts `v` and writes it to element `i`."
   store32_f32(buf, v, i * 4)
}

fn i64buf_new(int n) ptr {
   "A pointer to the first of `n` zeros of type `i64`."
   _new(n, 8)
}

@inline
fn i64buf_load(ptr buf, int i) int {
   "Element `i`."
   load64_i(buf, i * 8)
}

@inline
fn i64buf_store(ptr buf, int i, number v) {
   "Converts `v` and writes it to element `i`."
   store64_i(buf, i64(v), i * 8)
}

fn i32buf_new(int n) ptr {
   "A pointer to the first of `n` zeros of type `i32`."
   _new(n, 4)
}

@inline
fn i32buf_load(ptr buf, int i) int {
   "Element `i`."
   i32(load32(buf, i * 4))
}

@inline
fn i32buf_store(ptr buf, int i, number v) {
   "Converts `v` and writes it to element `i`."
   store32(buf, i64(v), i * 4)
}

fn u8buf_new(int n) ptr {
   "A pointer to the first of `n` zeros of type `u8`."
   _new(n, 1)
}

@inline
fn u8buf_load(ptr buf, int i) int {
   "Element `i`."
   load8(buf, i)
}

@inline
fn u8buf_store(ptr buf, int i, number v) {
   "Converts `v` and writes it to element `i`."
   store8(buf, i64(v), i)
}
