;; Values as bytes, for the result of `comptime` and for what crosses to and from the host. A value
;; is its kind, then its parts, all as 8-byte words. `docs/wasm-interface.md` gives the format.

def int DEEPEST_ENCODED = 100
def int KIND_NIL = 3
def int KIND_BOOL = 4
def int KIND_STR = 9
def int KIND_BYTES = 10
def int KIND_LIST = 11
def int KIND_DICT = 12
def int KIND_SET = 13
def int KIND_RANGE = 14
def int KIND_BIGINT = 15

fn encode(any value) str {
   def Text out = text_new()
   encode_value(out, value, 0)
   text_finish(out)
}

fn encode_word(Text out, int word) {
   def ptr buffer = reserve(8)
   poke64(buffer, word)
   text_memory(out, buffer, 8)
}

fn refuse_encoding() never {
   panic_with_text(
      "a function, a pointer, a builder or a task cannot be a constant, or be given to the host",
   )
}

fn encode_value(Text out, any value, int depth) {
   if depth > DEEPEST_ENCODED { panic_with_text("the value is nested too deeply, or holds itself") }
   if is_ptr(value) { refuse_encoding() }
   if is_nil(value) {
      encode_word(out, KIND_NIL)
   } elif is_bool(value) {
      encode_word(out, KIND_BOOL)
      encode_word(out, as_bool(value) ? 1 : 0)
   } elif is_int(value) {
      encode_word(out, KIND_INT)
      encode_word(out, as_int(value))
   } elif is_float(value) {
      encode_word(out, KIND_FLOAT)
      encode_word(out, float_bits(as_float(value)))
   } else {
      encode_word(out, kind_of(value))
      encode_contents(out, value, depth + 1)
   }
}

fn encode_contents(Text out, any object, int depth) {
   if is_str(object) {
      encode_word(out, str_size(as_str(object)))
      text_str(out, as_str(object))
   } elif is_bigint(object) {
      encode_contents(out, to_str(object), depth)
   } elif is_bytes(object) {
      encode_word(out, bytes_size(as_bytes(object)))
      text_memory(out, bytes_data(as_bytes(object)), bytes_size(as_bytes(object)))
   } elif is_range(object) {
      encode_range(out, as_range(object))
   } elif is_record(object) {
      def int fields = record_size(object) < 0 ? 0 : record_size(object)
      encode_word(out, fields)
      for(mut at = 0 at < fields ++at){ encode_value(out, record_field(object, at), depth) }
   } elif is_dict(object) {
      encode_entries(out, as_dict(object), depth)
   } elif is_list_or_tuple(object) || is_set(object) {
      def any items = iteration_source(object)
      encode_word(out, iteration_len(items))
      for(mut at = 0 at < iteration_len(items) ++at){
         encode_value(out, iteration_item(items, at), depth)
      }
   } else {
      refuse_encoding()
   }
}

;; No key is looked up: `nan`, or a list that has changed, would not be found.
fn encode_entries(Text out, dict d, int depth) {
   encode_word(out, dict_len(d) * 2)
   for(mut entry = 0 entry < dict_end(d) ++entry){
      if !dict_is_live(d, entry) { continue }
      encode_value(out, dict_key_at(d, entry), depth)
      encode_value(out, dict_value_at(d, entry), depth)
   }
}

fn encode_range(Text out, range r) {
   ;; Its `stop` has wrapped.
   if r.count != step_count(r.start, r.stop, r.step) {
      panic_with_text(
         "a range through the largest int cannot be a constant, or be given to the host",
      )
   }
   encode_word(out, range_start(r))
   encode_word(out, range_stop(r))
   encode_word(out, range_step(r))
}

;; The bytes that are still to be decoded.
struct Encoded { ptr at, int left }

fn malformed_encoding() never { panic_with_text("the host gave a malformed value") }

fn decode_bytes(Encoded source, int size) ptr {
   if !less_unsigned(size, source.left + 1) { malformed_encoding() }
   source.at += size
   source.left -= size
   source.at - size
}

fn decode_word(Encoded source) int { peek64(decode_bytes(source, 8)) }

fn decode_value(Encoded source, int depth) any {
   def int kind = decode_word(source)
   if kind == KIND_NIL { return nil }
   def int first = decode_word(source)
   if kind == KIND_INT { return first }
   if kind == KIND_FLOAT { return float_from_bits(first) }
   if kind == KIND_BOOL { return first != 0 }
   if kind == KIND_RANGE { return range_new(first, decode_word(source), decode_word(source)) }
   if kind == KIND_BYTES { return bytes_from_memory(decode_bytes(source, first), first) }
   if kind == KIND_STR { return str_from_memory(decode_bytes(source, first), first) }
   if kind == KIND_BIGINT {
      return decode_integer(str_from_memory(decode_bytes(source, first), first))
   }

   if depth == DEEPEST_ENCODED || !less_unsigned(first, source.left / 8 + 1) {
      malformed_encoding()
   }
   def list items = list_new(first)
   for(mut at = 0 at < first ++at){ list_append(items, decode_value(source, depth + 1)) }
   assemble(kind, items)
}

fn decode_integer(str digits) any {
   def int start = str_matches_at(digits, 0, "-") ? 1 : 0
   for(mut at = start at < str_size(digits) ++at){
      if !less_unsigned(str_byte(digits, at) - CHAR_ZERO, 10) { malformed_encoding() }
   }
   def bigint magnitude = bigint_parse(str_span(digits, start, str_size(digits)), 10)
   start == 1 ? bigint_negate(magnitude) : magnitude
}

fn assemble(int kind, list items) any {
   def int count = list_len(items)
   if kind == KIND_LIST { return items }
   if kind == KIND_TUPLE { return tuple_from_list(items) }
   if kind == KIND_SET {
      def set members = set_new(count)
      for(mut at = 0 at < count ++at){ set_add(members, items[at]) }
      return members
   }
   if kind == KIND_DICT {
      def dict entries = dict_new(count / 2)
      for(mut at = 0 at < count at += 2){ dict_set(entries, items[at], items[at + 1]) }
      return entries
   }
   record_build(kind, items) ?? malformed_encoding()
}
