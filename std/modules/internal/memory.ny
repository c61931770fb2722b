;; Raw memory, which nothing checks, and the forms that the ownership checker follows.

@inline
fn _address(any p) ptr { rt.is_ptr(p) ? rt.as_ptr(p) : _contents(p) }

;; The address is good until the next allocation, so callers convert their other arguments first.
fn _contents(any p) ptr {
   if rt.is_bytes(p) { return rt.bytes_data(rt.as_bytes(p)) }
   if rt.is_str(p) { return rt.str_data(rt.as_str(p)) }
   p
}

;; Blocks

fn malloc(int n) ptr {
   "A block of `n` bytes, aligned to 16, for the program to free; null if memory runs out."
   rt.raw_allocate(n)
}

fn malloc_raw(int n) ptr {
   "The same as `malloc`."
   rt.raw_allocate(n)
}

fn zalloc(int n) ptr {
   "As `malloc`, with every byte zero."
   def ptr block = rt.raw_allocate(n)
   if block && n > 0 { rt.fill_memory(block, 0, n) }
   block
}

fn realloc(ptr p, int n) ptr {
   "Resizes a block, which may move, and keeps its contents."
   rt.raw_resize(p, n)
}

@overloads(_free_block, free_raw)
fn free(...blocks) {
   "Frees each block. Skips nil, 0 and managed values."
   for block in blocks { free_raw(block) }
}

@overloads(_free_block)
fn free_raw(any p) {
   "Frees one block. Skips nil, 0 and managed values."
   if rt.is_ptr(p) || rt.is_int(p) { _free_block(p) }
}

fn _free_block(ptr p) { if p { rt.raw_free(p) } }

@like(dst)
fn memcpy(any dst, any src, int n) any {
   "Copies `n` bytes, which may overlap, and returns `dst`."
   if n > 0 { rt.copy_memory(_address(dst), _address(src), n) }
   dst
}

@like(dst)
fn memset(any dst, int byte, int n) any {
   "Fills `n` bytes and returns `dst`."
   if n > 0 { rt.fill_memory(_address(dst), byte, n) }
   dst
}

fn memcmp(any a, any b, int n) int {
   "Compares `n` unsigned bytes: -1, 0 or 1."
   n > 0 ? rt.memory_compare(_address(a), _address(b), n) : 0
}

fn memchr(any p, int byte, int n) ptr {
   "A pointer to the first such byte among `n`, or null."
   def ptr start = _address(p)
   for offset in range(n) {
      if rt.peek8(start + offset) == (byte & 0xff) { return start + offset }
   }
   nil
}

@inline
fn ptr_add(any p, int n) ptr {
   "The address `n` bytes after `p`."
   _address(p) + n
}

@inline
fn ptr_sub(any p, int n) ptr {
   "The address `n` bytes before `p`."
   _address(p) - n
}

;; Loads

@inline
fn load8(any p, int offset = 0) int {
   "The 8 bits at `offset` bytes from `p`, unsigned."
   rt.peek8(_address(p) + offset)
}

@inline
fn load16(any p, int offset = 0) int {
   "The 16 bits at `offset` bytes from `p`, unsigned."
   rt.peek16(_address(p) + offset)
}

@inline
fn load32(any p, int offset = 0) int {
   "The 32 bits at `offset` bytes from `p`, unsigned."
   rt.peek32(_address(p) + offset)
}

@inline
fn load32_h(any p, int offset = 0) int {
   "The same as `load32`."
   load32(p, offset)
}

@inline
fn load64_i(any p, int offset = 0) int {
   "The 64 bits at `offset` bytes from `p`, signed."
   rt.peek64(_address(p) + offset)
}

@inline
fn load64_h(any p, int offset = 0) int {
   "The same as `load64_i`."
   load64_i(p, offset)
}

@inline
fn load64(any p, int offset = 0) any {
   "As `load64_i`, but typed `any`, so that the result converts to a pointer."
   load64_i(p, offset)
}

@inline
fn load32_f32(any p, int offset = 0) f64 {
   "The 32-bit float at `offset` bytes from `p`."
   rt.f32_from_bits(load32(p, offset))
}

@inline
fn load64_f64(any p, int offset = 0) f64 {
   "The 64-bit float at `offset` bytes from `p`."
   rt.float_from_bits(load64_i(p, offset))
}

;; Stores

@inline
fn store8(any p, int value, int offset = 0) {
   "Writes the low 8 bits of `value` at `offset` bytes from `p`."
   rt.poke8(_address(p) + offset, value)
}

@inline
fn store16(any p, int value, int offset = 0) {
   "Writes the low 16 bits of `value` at `offset` bytes from `p`."
   rt.poke16(_address(p) + offset, value)
}

@inline
fn store32(any p, int value, int offset = 0) {
   "Writes the low 32 bits of `value` at `offset` bytes from `p`."
   rt.poke32(_address(p) + offset, value)
}

@inline
fn store32_h(any p, int value, int offset = 0) {
   "The same as `store32`."
   store32(p, value, offset)
}

@overloads(_store_int)
@inline
fn store64(any p, any value, int offset = 0) {
   "Writes an integer or a pointer as 64 bits at `offset` bytes from `p`."
   if rt.is_ptr(value) || rt.is_nil(value) {
      _store_int(p, rt.ptr_to_int(value), offset)
   } else {
      _store_int(p, value, offset)
   }
}

@inline
fn _store_int(any p, int value, int offset = 0) { rt.poke64(_address(p) + offset, value) }

@overloads(_store_int)
@inline
fn store64_i(any p, any value, int offset = 0) {
   "The same as `store64`."
   store64(p, value, offset)
}

@overloads(_store_int)
@inline
fn store64_h(any p, any value, int offset = 0) {
   "The same as `store64`."
   store64(p, value, offset)
}

@inline
fn store32_f32(any p, f32 value, int offset = 0) {
   "Writes a 32-bit float at `offset` bytes from `p`."
   store32(p, rt.f32_bits(value), offset)
}

@inline
fn store64_f64(any p, f64 value, int offset = 0) {
   "Writes a 64-bit float at `offset` bytes from `p`."
   _store_int(p, rt.float_bits(value), offset)
}

;; Ownership

@like(x)
@inline
fn own(any x) any {
   "`x` itself. To the ownership checker, a new owner to which `x` has moved."
   x
}

@like(x)
@inline
fn borrow(any x) any {
   "`x` itself, as `&x` is. To the ownership checker, a loan of its owner."
   x
}

fn release(any x) int {
   "Frees `x` if it is a pointer, and returns 0. To the ownership checker, `x` is gone."
   if rt.is_ptr(x) { _free_block(rt.as_ptr(x)) }
   0
}

fn forget(any x) int {
   "Returns 0. To the ownership checker, `x` has moved."
   0
}
