;; Strings as runs of bytes. `unicode.ny` reads them as code points.
;;
;; `storage` is nil if the bytes are in the tail. A long string made by `+` is instead a prefix of a
;; `Text`, so that the next `+` can write after it, and appending in a loop takes linear time.

struct Str { any storage, int offset, u32 size, u32 info }

extern "intrinsic" {
   fn is_text(any value) bool
   fn as_text(any value) Text
}

def int STR_TAIL = 32
def int MAX_STR_SIZE = 0x7fff0000
def int SHORTEST_SHARED = 128

;; `info` caches two flags and, above them, a hash that is not zero.
def int KNOWN_ASCII = 1
def int KNOWN_NOT_ASCII = 2
def int INFO_HASH_SHIFT = 2

@inline
fn str_size(str s) int { s.size }

@inline
fn str_data(str s) ptr { address_of(s) + s.offset }

@inline
fn str_byte(str s, int offset) int { peek8(str_data(s) + offset) }

;; The caller fills in the bytes.
@noinline
fn str_allocate(int size) str {
   if less_unsigned(MAX_STR_SIZE, size) { out_of_memory() }
   with_tail(Str(nil, STR_TAIL, size, 0), size)
}

@noinline
fn str_from_memory(ptr data, int size) str {
   def str s = str_allocate(size)
   copy_bytes(str_data(s), data, size)
   s
}

fn str_span(str s, int start, int stop) str { str_from_memory(str_data(s) + start, stop - start) }

;; Joining

fn str_concat(str left, str right) str {
   def int left_size = str_size(left)
   def int right_size = str_size(right)
   if left_size == 0 { return right }
   if right_size == 0 { return left }
   if left_size >= SHORTEST_SHARED { return str_concat_shared(left, right) }
   def str joined = str_allocate(left_size + right_size)
   copy_bytes(str_data(joined), str_data(left), left_size)
   copy_bytes(str_data(joined) + left_size, str_data(right), right_size)
   joined
}

fn str_concat_shared(str left, str right) str {
   def int size = str_size(left) + str_size(right)
   def Text text = text_to_extend(left, size)
   copy_bytes(str_data(text.chars) + text.size, str_data(right), str_size(right))
   text.size = size
   def str joined = Str(text, 0, size, 0)
   joined.offset = ptr_to_int(str_data(text.chars)) - ptr_to_int(address_of(joined))
   ;; Or else a loop that appends and indexes would scan the whole string on each pass.
   if (left.info & KNOWN_ASCII) != 0 && scan_for_ascii(right) { joined.info = KNOWN_ASCII }
   joined
}

;; A text that holds just `s`, and has room for `size` bytes without moving.
@inline
fn text_to_extend(str s, int size) Text {
   mut int capacity = size
   if is_text(s.storage) && as_text(s.storage).size == str_size(s) {
      def Text shared = as_text(s.storage)
      if size <= str_size(shared.chars) { return shared }
      capacity = grown_size(size)
   }
   def Text text = text_with_room(capacity)
   text_str(text, s)
   text
}

fn str_repeat(str s, int times) str {
   def int size = str_size(s)
   if times < 1 || size == 0 { return "" }
   if times > MAX_STR_SIZE { out_of_memory() }
   def int total = size * times
   def str repeated = str_allocate(total)
   def ptr data = str_data(repeated)
   copy_bytes(data, str_data(s), size)
   ;; Each pass doubles what is there.
   for(mut done = size done < total done *= 2){
      copy_bytes(data + done, data, int_min(done, total - done))
   }
   repeated
}

;; Comparing

fn str_equal(str left, str right) bool {
   def int size = str_size(left)
   if size != str_size(right) { return false }
   def ptr a = str_data(left)
   def ptr b = str_data(right)
   mut int at = 0
   while at + 8 <= size {
      if peek64(a + at) != peek64(b + at) { return false }
      at += 8
   }
   at == size || ((peek64(a + at) ^^ peek64(b + at)) << (64 - (size - at) * 8)) == 0
}

fn str_compare(str left, str right) int {
   def int common = int_min(str_size(left), str_size(right))
   def int order = memory_compare(str_data(left), str_data(right), common)
   order != 0 ? order : int_compare(str_size(left), str_size(right))
}
