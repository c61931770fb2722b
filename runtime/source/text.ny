;; A string that is being built: the first `size` bytes of `chars`.

struct Text { str chars, int size }

fn text_new() Text { text_with_room(32) }

@noinline
fn text_with_room(int size) Text { Text(str_allocate(size), 0) }

fn text_size(Text text) int { text.size }

;; Hands over the bytes, so the text must not be used again.
fn text_finish(Text text) str {
   text.chars.size = text.size
   text.chars
}

fn text_copy(Text text) str { str_span(text.chars, 0, text.size) }

;; Adds `count` bytes for the caller to fill in, and gives the offset of the first.
@inline
fn text_extend(Text text, int count) int {
   def int offset = text.size
   if count > str_size(text.chars) - offset { text_grow(text, offset + count) }
   text.size = offset + count
   offset
}

@noinline
fn text_grow(Text text, int size) {
   def str chars = str_allocate(grown_size(size))
   copy_memory(str_data(chars), str_data(text.chars), text.size)
   text.chars = chars
}

fn grown_size(int size) int { size > MAX_STR_SIZE >> 1 ? size : size * 2 }

@noinline
fn text_memory(Text text, ptr data, int size) {
   def int offset = text_extend(text, size)
   copy_bytes(str_data(text.chars) + offset, data, size)
}

fn text_byte(Text text, int byte) {
   def int offset = text_extend(text, 1)
   poke8(str_data(text.chars) + offset, byte)
}

@noinline
fn text_str(Text text, str s) { text_memory(text, str_data(s), str_size(s)) }

fn text_span(Text text, str s, int start, int stop) {
   text_memory(text, str_data(s) + start, stop - start)
}

fn text_code(Text text, int code) { text_str(text, str_from_code(code)) }

fn text_fill(Text text, str piece, int times) {
   if times > 0 { text_str(text, str_repeat(piece, times)) }
}

fn text_bool(Text text, bool truth) { text_str(text, truth ? "true" : "false") }

fn text_int(Text text, int n) { text_digits(text, int_digits(n)) }

fn text_uint(Text text, int bits) { text_digits(text, uint_digits(bits)) }

fn text_radix(Text text, int bits, int radix) { text_digits(text, radix_digits(bits, radix)) }

fn text_digits(Text text, int count) { text_memory(text, digits_end() - count, count) }

fn text_float(Text text, f64 x) { text_memory(text, float_chars(), spell_float(x)) }
