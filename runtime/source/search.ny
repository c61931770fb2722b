;; Finding one string in another, and splitting and joining at a separator. Positions are bytes.

fn str_matches_at(str s, int offset, str part) bool {
   if offset < 0 || offset > str_size(s) - str_size(part) { return false }
   memory_compare(str_data(s) + offset, str_data(part), str_size(part)) == 0
}

;; `part` is not empty, and fits at `offset`. Its last byte rules out most near misses at once.
fn occurs_at(str s, int offset, str part) bool {
   def int last = str_size(part) - 1
   if str_byte(s, offset + last) != str_byte(part, last) { return false }
   last == 0 || memory_compare(str_data(s) + offset, str_data(part), last) == 0
}

;; The first offset of `part` at or after `from`, or -1.
fn str_find(str s, str part, int from) int {
   def int stop = str_size(s) - str_size(part) + 1
   mut int at = int_max(from, 0)
   if at >= stop { return -1 }
   if str_size(part) == 0 { return at }
   while true {
      at = memory_find(str_data(s), at, stop, str_byte(part, 0))
      if at < 0 || occurs_at(s, at, part) { break }
      at += 1
   }
   at
}

fn str_find_last(str s, str part) int {
   if str_size(part) == 0 { return str_size(s) }
   for(mut at = str_size(s) - str_size(part) at >= 0 at -= 1){
      if occurs_at(s, at, part) { return at }
   }
   return -1
}

fn str_split(str s, str separator) list {
   if str_size(separator) == 0 { return str_characters(s) }
   def list pieces = list_new(8)
   mut int start = 0
   while true {
      def int found = str_find(s, separator, start)
      list_append_value(pieces, str_span(s, start, found < 0 ? str_size(s) : found))
      if found < 0 { break }
      start = found + str_size(separator)
   }
   pieces
}

@noinline
fn str_split_at_byte(str s, int byte) list {
   def list pieces = list_new(8)
   mut int start = 0
   while start <= str_size(s) {
      def int found = memory_find(str_data(s), start, str_size(s), byte)
      def int stop = found < 0 ? str_size(s) : found
      list_append_value(pieces, str_span(s, start, stop))
      start = stop + 1
   }
   pieces
}

fn str_join_strings(list pieces, str separator) str {
   def int count = list_len(pieces)
   if count == 0 { return "" }
   if pieces.values == 0 { type_mismatch(list_item(pieces, 0), "str") }
   def int gap = str_size(separator)
   mut int size = gap * (count - 1)
   for(mut at = 0 at < count ++at){
      def str piece = value_at(pieces.items, at)
      size += str_size(piece)
   }
   def str joined = str_allocate(size)
   def ptr data = str_data(joined)
   mut int offset = 0
   for(mut at = 0 at < count ++at){
      if at > 0 {
         copy_bytes(data + offset, str_data(separator), gap)
         offset += gap
      }
      def str piece = as_str(value_at(pieces.items, at))
      copy_bytes(data + offset, str_data(piece), str_size(piece))
      offset += str_size(piece)
   }
   joined
}

;; Joins the text of each item of a list or tuple.
fn str_join(any items, str separator) str {
   def Text text = text_new()
   for(mut at = 0 at < iteration_len(items) ++at){
      if at > 0 { text_str(text, separator) }
      text_value(text, iteration_item(items, at))
   }
   text_finish(text)
}
