;; Stable sorting. Where it can, it gives each key a rank, an int that orders as the key does, and
;; sorts the ranks by their digits. Keys are compared only where ranks cannot tell them apart.
;;
;; An order is a buffer with one word for each item, whose low half is the item's position.

def int MOST_SORTED_BY_INSERTION = 32
def int WIDEST_DIGIT = 11
def int POSITION_BITS = 32
def int POSITION_MASK = 0xffffffff

;; Words

;; Sorts by the bits from `low` up to `high`, above which all must be zero. The result is `words` or
;; a new buffer.
fn sorted_words(Buffer words, int count, int low, int high) Buffer {
   if count <= MOST_SORTED_BY_INSERTION {
      insert_words(words, count, low)
      return words
   }
   def int widest = int_min(bit_length(count), WIDEST_DIGIT)
   mut Buffer from = words
   mut Buffer to = buffer_new(count * 8)
   mut int shift = low
   for(mut passes = quotient(high - low + widest - 1, widest) passes > 0 passes -= 1){
      def int width = quotient(high - shift, passes)
      distribute(from, to, count, shift, (1 << width) - 1)
      from, to = to, from
      shift += width
   }
   from
}

fn insert_words(Buffer words, int count, int low) {
   for(mut next = 1 next < count ++next){
      def int word = int_at(words, next)
      def int ceiling = word | ((1 << low) - 1)
      mut int at = next
      while at > 0 && less_unsigned(ceiling, int_at(words, at - 1)) {
         put_int(words, at, int_at(words, at - 1))
         at -= 1
      }
      put_int(words, at, word)
   }
}

;; One pass of a radix sort.
fn distribute(Buffer from, Buffer to, int count, int shift, int mask) {
   def ptr places = reserve(8192)
   fill_memory(places, 0, mask * 4 + 4)
   for(mut at = 0 at < count ++at){
      def ptr tally = places + ((int_at(from, at) >> shift) & mask) * 4
      poke32(tally, peek32(tally) + 1)
   }
   mut int before = 0
   for(mut digit = 0 digit <= mask ++digit){
      def int tally = peek32(places + digit * 4)
      poke32(places + digit * 4, before)
      before += tally
   }
   for(mut at = 0 at < count ++at){
      def int word = int_at(from, at)
      def ptr place = places + ((word >> shift) & mask) * 4
      def int target = peek32(place)
      poke32(place, target + 1)
      put_int(to, target, word)
   }
}

;; Takes the least of the ints from each, so that they have few digits and no sign. Gives it.
fn rebase(Buffer ints, int count) int {
   mut int least = MAX_INT
   for(mut at = 0 at < count ++at){ least = int_min(least, int_at(ints, at)) }
   for(mut at = 0 at < count ++at){ put_int(ints, at, int_at(ints, at) - least) }
   least
}

fn longest_bit_length(Buffer words, int count) int {
   mut int all = 0
   for(mut at = 0 at < count ++at){ all = all | int_at(words, at) }
   bit_length(all)
}

;; Equal ints cannot be told apart, so these need no order.
fn list_sorted_ints(list xs) list {
   def int count = list_len(xs)
   mut Buffer words = buffer_new(count * 8)
   for(mut at = 0 at < count ++at){ put_int(words, at, list_get_int(xs, at)) }
   def int least = rebase(words, count)
   words = sorted_words(words, count, 0, longest_bit_length(words, count))
   def list ordered = list_new(count)
   for(mut at = 0 at < count ++at){ list_append_int(ordered, int_at(words, at) + least) }
   ordered
}

;; Orders

@inline
fn position_in(Buffer order, int at) int { int_at(order, at) & POSITION_MASK }

fn given_order(int count) Buffer {
   def Buffer order = buffer_new(count * 8)
   for(mut at = 0 at < count ++at){ put_int(order, at, at) }
   order
}

;; Half of a rank fits above a position, so wide ranks take two rounds, the low half first.
fn order_of_ranks(Buffer ranks, int count) Buffer {
   rebase(ranks, count)
   def int bits = longest_bit_length(ranks, count)
   mut Buffer order = given_order(count)
   for(mut shift = 0 shift < bits shift += POSITION_BITS){
      for(mut at = 0 at < count ++at){
         def int position = position_in(order, at)
         put_int(order, at, ((int_at(ranks, position) >> shift) << POSITION_BITS) | position)
      }
      order = sorted_words(order, count, POSITION_BITS, int_min(POSITION_BITS + bits - shift, 64))
   }
   order
}

fn list_arranged(list items, Buffer order) list {
   def int count = list_len(items)
   def list arranged = list_new(count)
   for(mut at = 0 at < count ++at){
      list_append(arranged, list_item(items, position_in(order, at)))
   }
   arranged
}

;; Keys of any kind

;; How keys are ranked. Ranks of the last two sorts may be equal for keys that are not.
def int UNRANKED = 0
def int RANKED_AS_INT = 1
def int RANKED_AS_FLOAT = 2
def int RANKED_BY_FIRST_BYTES = 3
def int RANKED_BY_FIRST_INT = 4

fn ranking_of(any key) int {
   if is_int(key) { return RANKED_AS_INT }
   if is_float(key) { return float_is_nan(as_float(key)) ? UNRANKED : RANKED_AS_FLOAT }
   if is_str(key) { return RANKED_BY_FIRST_BYTES }
   def bool has_items = is_list_or_tuple(key) && size_or_negative(key) > 0
   has_items && is_int(iteration_item(key, 0)) ? RANKED_BY_FIRST_INT : UNRANKED
}

fn rank_of(any key) int {
   if is_int(key) { return as_int(key) }
   if is_float(key) {
      ;; Both zeros get the same rank.
      def int magnitude = float_bits(as_float(key)) & MAX_INT
      return as_float(key) < 0.0 ? -magnitude : magnitude
   }
   if !is_str(key) { return as_int(iteration_item(key, 0)) }
   mut int first_bytes = 0
   for(mut at = 0 at < 8 ++at){ first_bytes = (first_bytes << 8) | byte_or_zero(as_str(key), at) }
   first_bytes ^^ MIN_INT
}

;; Nothing else may hold `keys`, since a declared `<` could change it.
fn order_of_keys(list keys, bool descending) Buffer {
   def int count = list_len(keys)
   def int ranking = count == 0 ? UNRANKED : ranking_of(list_item(keys, 0))
   def Buffer ranks = buffer_new(count * 8)
   for(mut at = 0 at < count ++at){
      def any key = list_item(keys, at)
      if ranking == UNRANKED || ranking_of(key) != ranking {
         def Buffer order = given_order(count)
         merge_sort(keys, descending, order, ranks, 0, count)
         return order
      }
      put_int(ranks, at, descending ? ~rank_of(key) : rank_of(key))
   }
   def Buffer order = order_of_ranks(ranks, count)
   if ranking >= RANKED_BY_FIRST_BYTES { settle_ties(keys, descending, order, ranks) }
   order
}

fn settle_ties(list keys, bool descending, Buffer order, Buffer ranks) {
   def int count = list_len(keys)
   def Buffer spare = buffer_new(count * 8)
   mut int start = 0
   while start < count {
      def int rank = int_at(ranks, position_in(order, start))
      mut int stop = start + 1
      while stop < count && int_at(ranks, position_in(order, stop)) == rank { stop += 1 }
      merge_sort(keys, descending, order, spare, start, stop)
      start = stop
   }
}

;; Whether the item of one word of an order must come before that of another.
@noinline
fn precedes(list keys, bool descending, int word, int other) bool {
   def any a = list_item(keys, word & POSITION_MASK)
   def any b = list_item(keys, other & POSITION_MASK)
   less(descending ? b : a, descending ? a : b)
}

;; Sorts the part of `order` from `start` up to `stop`, and uses that part of `spare`.
@noinline
fn merge_sort(list keys, bool descending, Buffer order, Buffer spare, int start, int stop) {
   if stop - start < 2 { return }
   def int middle = (start + stop) >> 1
   merge_sort(keys, descending, order, spare, start, middle)
   merge_sort(keys, descending, order, spare, middle, stop)
   ;; This makes keys that are already in order take linear time.
   if !precedes(keys, descending, int_at(order, middle), int_at(order, middle - 1)) { return }
   for(mut at = start at < middle ++at){ put_int(spare, at, int_at(order, at)) }
   mut int left = start
   mut int right = middle
   for(mut at = start left < middle ++at){
      if right < stop && precedes(keys, descending, int_at(order, right), int_at(spare, left)) {
         put_int(order, at, int_at(order, right))
         right += 1
      } else {
         put_int(order, at, int_at(spare, left))
         left += 1
      }
   }
}
