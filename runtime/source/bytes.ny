;; Bytes: mutable, of a fixed size, and laid out as a string is.

struct Bytes { any storage, int offset, u32 size, u32 info }

fn bytes_allocate(int size) bytes {
   if size > MAX_STR_SIZE { out_of_memory() }
   with_tail(Bytes(nil, STR_TAIL, size, 0), size)
}

fn bytes_new(int size) bytes {
   def bytes b = bytes_allocate(int_max(size, 0))
   fill_memory(bytes_data(b), 0, bytes_size(b))
   b
}

fn bytes_from_memory(ptr data, int size) bytes {
   def bytes b = bytes_allocate(size)
   copy_memory(bytes_data(b), data, size)
   b
}

@inline
fn bytes_size(bytes b) int { b.size }

@inline
fn bytes_data(bytes b) ptr { address_of(b) + b.offset }

@inline
fn bytes_read(bytes b, int index) int {
   if less_unsigned(index, bytes_size(b)) { return peek8(bytes_data(b) + index) }
   bytes_read_slowly(b, index)
}

@cold
fn bytes_read_slowly(bytes b, int index) int {
   peek8(bytes_data(b) + position_to_read(index, bytes_size(b)))
}

@inline
fn bytes_write(bytes b, int index, int item) {
   if less_unsigned(index, bytes_size(b)) {
      poke8(bytes_data(b) + index, item)
   } else {
      bytes_write_slowly(b, index, item)
   }
}

@cold
fn bytes_write_slowly(bytes b, int index, int item) {
   poke8(bytes_data(b) + position_to_write(index, bytes_size(b)), item)
}

fn bytes_equal(bytes a, bytes b) bool {
   def int size = bytes_size(a)
   size == bytes_size(b) && memory_compare(bytes_data(a), bytes_data(b), size) == 0
}
