;; Hashing. Values that are equal hash alike, whatever their kinds.

;; 2^64 over the square of the golden ratio, made odd.
def int SCRAMBLER = 0x61c8864680b583eb

;; Each container shares its budget among its items, and one that has none left is hashed by its
;; size. That bounds the depth and the work, also on cycles, and does not depend on any order.
def int HASH_BUDGET = 0x10000

@inline
fn scramble(int bits) int {
   def int product = bits * SCRAMBLER
   product ^^ shift_right_unsigned(product, 32)
}

;; 30 bits, each of which depends on all 64.
@inline
fn short_hash(int bits) int { shift_right_unsigned(scramble(bits) * SCRAMBLER, 34) }

fn hash(any value) int { hash_within(value, HASH_BUDGET) }

fn hash_within(any value, int budget) int {
   if is_int(value) { return as_int(value) }
   if is_str(value) { return str_hash(as_str(value)) }
   if is_float(value) { return float_hash(as_float(value)) }
   if is_bigint(value) { return bigint_hash(as_bigint(value)) }
   if is_list_or_tuple(value) || is_range(value) { return items_hash(value, budget) }
   if is_dict(value) || is_set(value) { return entries_hash(table_of(value), budget) }
   if is_record(value) { return record_hash(value, budget) }
   if is_bytes(value) { return bytes_hash(as_bytes(value)) }
   if is_ptr(value) { return ptr_to_int(as_ptr(value)) }
   ;; A null pointer equals nil.
   is_nil(value) ? 0 : bits_of(value)
}

@inline
fn str_hash(str s) int {
   def int known = s.info >> INFO_HASH_SHIFT
   if known != 0 { return known }
   def int computed = int_max(memory_hash(str_data(s), str_size(s)), 1)
   s.info = s.info | (computed << INFO_HASH_SHIFT)
   computed
}

fn bytes_hash(bytes b) int { memory_hash(bytes_data(b), bytes_size(b)) }

fn memory_hash(ptr data, int size) int {
   mut int state = size * SCRAMBLER
   mut int at = 0
   while at + 8 <= size {
      state = scramble(state ^^ peek64(data + at))
      at += 8
   }
   if at < size { state = state ^^ partial_word(data + at, size - at) }
   short_hash(state)
}

fn float_hash(f64 x) int { compare_int_float(i64(x), x) == 0 ? i64(x) : float_bits(x) }

fn bigint_hash(bigint n) int {
   if bigint_fits_int(n) { return bigint_low_bits(n) }
   def int significant = bigint_bit_length(n) - bigint_trailing_zeros(n)
   if significant <= FLOAT_PRECISION && bigint_bit_length(n) <= MAX_FLOAT_BITS {
      return float_bits(bigint_to_float(n))
   }
   mut int state = bigint_sign(n)
   for(mut at = 0 at < n.size ++at){ state = scramble(state) + limb_at(n, at) }
   state
}

;; A range can be too long to walk, so only the first items count.
fn items_hash(any items, int budget) int {
   def int size = iteration_len(items)
   if budget == 0 { return size }
   def int hashed = int_min(size, HASH_BUDGET)
   def int share = quotient(budget, hashed + 1)
   mut int state = ~size
   for(mut at = 0 at < hashed ++at){
      def any item = iteration_item(items, at)
      state = scramble(state) + (is_int(item) ? as_int(item) : hash_within(item, share))
   }
   scramble(state)
}

fn entries_hash(dict d, int budget) int {
   if budget == 0 { return d.count }
   def int share = quotient(budget, d.count + 1)
   mut int sum = d.count
   for(mut entry = 0 entry < d.end ++entry){
      if !dict_is_live(d, entry) { continue }
      def int value_hash = hash_within(dict_value_at(d, entry), share)
      sum += scramble(scramble(dict_hash_at(d, entry)) + value_hash)
   }
   sum
}

fn record_hash(any record, int budget) int {
   mut int state = kind_of(record)
   def int size = record_size(record)
   if budget == 0 { return state }
   for(mut at = 0 at < size ++at){
      state = scramble(state) + hash_within(record_field(record, at), quotient(budget, size + 1))
   }
   scramble(state)
}

;; Whether the processor has taken the whole blocks of `data` into the state of SHA-256.
@inline
fn raw_sha256(list<int> state, str data, list<int> constants) bool { false }
