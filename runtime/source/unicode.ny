;; Strings as code points. A byte that is not part of valid UTF-8 counts as one.
;;
;; Indexing takes constant time. An ASCII string needs no help, a short one is walked, and any other
;; gets `Landmarks` the first time.

;; `offsets` holds where every 16th code point starts. This takes the place of the string's
;; `storage`, and keeps that alive.
struct Landmarks { any storage, Buffer offsets, any next_of_literal, int count }

extern "intrinsic" {
   fn is_landmarks(any value) bool
   fn as_landmarks(any value) Landmarks
}

def int LANDMARK_SHIFT = 4
def int LANDMARK_MASK = 15
def int LONGEST_WALKED = 32
def int MAX_CODE_POINT = 0x10ffff

;; The collector does not trace literals, so their landmarks are chained from here.
mut any literal_landmarks = nil

;; The strings of one byte that have been asked for, by that byte.
mut any one_byte_strings = nil

@inline
fn str_is_ascii(str s) bool {
   (s.info & KNOWN_ASCII) != 0 || ((s.info & KNOWN_NOT_ASCII) == 0 && scan_for_ascii(s))
}

@noinline
fn scan_for_ascii(str s) bool {
   def int size = str_size(s)
   def ptr data = str_data(s)
   mut int seen = 0
   mut int at = 0
   while at + 8 <= size {
      seen = seen | peek64(data + at)
      at += 8
   }
   if at < size { seen = seen | partial_word(data + at, size - at) }
   def bool ascii = (seen & HIGH_BITS) == 0
   s.info = s.info | (ascii ? KNOWN_ASCII : KNOWN_NOT_ASCII)
   ascii
}

;; Decoding

@inline
fn str_width_at(str s, int offset) int {
   str_byte(s, offset) < 0xc2 ? 1 : sequence_width(s, offset)
}

@noinline
fn sequence_width(str s, int offset) int {
   def int lead = str_byte(s, offset)
   def int width = lead < 0xe0 ? 2 : (lead < 0xf0 ? 3 : 4)
   if lead > 0xf4 || offset + width > str_size(s) { return 1 }
   for(mut at = 1 at < width ++at){
      if (str_byte(s, offset + at) & 0xc0) != 0x80 { return 1 }
   }
   def int second = str_byte(s, offset + 1)
   def bool overlong = (lead == 0xe0 && second < 0xa0) || (lead == 0xf0 && second < 0x90)
   def bool no_scalar = (lead == 0xed && second >= 0xa0) || (lead == 0xf4 && second >= 0x90)
   overlong || no_scalar ? 1 : width
}

fn str_code_at(str s, int offset) int {
   def int width = str_width_at(s, offset)
   if width == 1 { return str_byte(s, offset) }
   mut int code = str_byte(s, offset) & (0x7f >> width)
   for(mut at = 1 at < width ++at){ code = (code << 6) | (str_byte(s, offset + at) & 0x3f) }
   code
}

fn str_is_valid(str s) bool {
   for(mut at = 0 at < str_size(s) at += str_width_at(s, at)){
      if str_byte(s, at) >= 0x80 && str_width_at(s, at) == 1 { return false }
   }
   true
}

fn is_char(any value) bool {
   if !is_str(value) { return false }
   def str s = as_str(value)
   str_size(s) != 0 && str_width_at(s, 0) == str_size(s)
}

;; Encoding

@inline
fn str_from_byte(int byte) str {
   if !is_nil(one_byte_strings) {
      def any known = value_at(one_byte_strings, byte & 0xff)
      if !is_nil(known) { return as_str(known) }
   }
   remember_byte(byte & 0xff)
}

@cold
fn remember_byte(int byte) str {
   if is_nil(one_byte_strings) { one_byte_strings = buffer_of_nil(256) }
   def str s = str_allocate(1)
   poke8(str_data(s), byte)
   put_value(one_byte_strings, byte, s)
   s
}

fn str_from_code(int code) str {
   if less_unsigned(MAX_CODE_POINT, code) { return "" }
   if code < 0x80 { return str_from_byte(code) }
   def int width = code < 0x800 ? 2 : (code < 0x10000 ? 3 : 4)
   def str s = str_allocate(width)
   mut int rest = code
   for(mut at = width - 1 at > 0 at -= 1){
      poke8(str_data(s) + at, 0x80 | (rest & 0x3f))
      rest = rest >> 6
   }
   poke8(str_data(s), (0xf00 >> width) | rest)
   s
}

;; Between indices and offsets

fn str_count(str s) int {
   if str_is_ascii(s) { return str_size(s) }
   if str_size(s) > LONGEST_WALKED { return landmarks_of(s).count }
   count_between(s, 0, str_size(s))
}

;; `index` may be the count, which gives the size.
fn str_offset_of(str s, int index) int {
   if str_is_ascii(s) { return index }
   mut int offset = 0
   mut int steps = index
   if str_size(s) > LONGEST_WALKED {
      offset = u32_at(landmarks_of(s).offsets, index >> LANDMARK_SHIFT)
      steps = index & LANDMARK_MASK
   }
   for(mut step = 0 step < steps ++step){ offset += str_width_at(s, offset) }
   offset
}

;; The number of code points that start before `offset`.
fn str_index_of(str s, int offset) int {
   if str_is_ascii(s) { return offset }
   if str_size(s) <= LONGEST_WALKED { return count_between(s, 0, offset) }
   def Landmarks marks = landmarks_of(s)
   mut int low = 0
   mut int high = marks.count >> LANDMARK_SHIFT
   while low < high {
      def int middle = (low + high + 1) >> 1
      if u32_at(marks.offsets, middle) <= offset { low = middle } else { high = middle - 1 }
   }
   return (low << LANDMARK_SHIFT) + count_between(s, u32_at(marks.offsets, low), offset)
}

fn count_between(str s, int start, int stop) int {
   mut int count = 0
   for(mut at = start at < stop at += str_width_at(s, at)){ count += 1 }
   count
}

@cold
fn landmarks_of(str s) Landmarks {
   if is_landmarks(s.storage) { return as_landmarks(s.storage) }
   def int size = str_size(s)
   def Buffer offsets = buffer_new(((size >> LANDMARK_SHIFT) + 1) * 4)
   mut int count = 0
   mut int offset = 0
   while true {
      if (count & LANDMARK_MASK) == 0 { put_u32(offsets, count >> LANDMARK_SHIFT, offset) }
      if offset == size { break }
      offset += str_width_at(s, offset)
      count += 1
   }
   def Landmarks marks = Landmarks(s.storage, offsets, nil, count)
   if peek8(address_of(s)) == PERMANENT {
      marks.next_of_literal = literal_landmarks
      literal_landmarks = marks
   }
   s.storage = marks
   marks
}

;; Characters

@inline
fn str_get(str s, int index) str {
   if (s.info & KNOWN_ASCII) != 0 && less_unsigned(index, str_size(s)) {
      return str_from_byte(str_byte(s, index))
   }
   str_get_slowly(s, index)
}

@noinline
fn str_get_slowly(str s, int index) str {
   character_at(s, str_offset_of(s, position_to_read(index, str_count(s))))
}

fn character_at(str s, int offset) str {
   def int width = str_width_at(s, offset)
   width == 1 ? str_from_byte(str_byte(s, offset)) : str_span(s, offset, offset + width)
}

fn str_characters(str s) list {
   def list characters = list_new(count_between(s, 0, str_size(s)))
   for(mut at = 0 at < str_size(s) at += str_width_at(s, at)){
      list_append_value(characters, character_at(s, at))
   }
   characters
}
