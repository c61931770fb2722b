;; Dicts. `entries` holds keys and values in turn, in the order of insertion; a removed entry keeps
;; its place, with an absent key, until the next rebuild.
;;
;; `slots` is an index into it: `mask + 1` groups of 32 bytes, one for every four entries. A group is
;; a control word and the numbers of six entries. The word has a byte for each, which is 0 or the tag
;; of its key's hash, so a search tests all six without a branch. Its 16 highest bits say which tags
;; have found the group full and gone on to the next. After the groups comes the hash of each entry,
;; which spares a rebuild from looking at keys.

struct Dict { Buffer entries, Buffer slots, int mask, int count, int end, int room }

;; The highest bit of each of the six tags. It is set in every slot that is in use.
def int SLOTS_IN_USE = 0x808080808080

def int LARGEST_HINT = 0x100000
def int MAX_ENTRIES = 0x4000000

fn dict_new(int hint) dict { dict_with_room(int_min(hint, LARGEST_HINT)) }

@noinline
fn dict_with_room(int count) dict {
   if count > MAX_ENTRIES { out_of_memory() }
   def int capacity = count <= 4 ? 4 : 1 << bit_length(count - 1)
   def int groups = capacity >> 2
   def Buffer slots = buffer_new(capacity * 12)
   for(mut group = 0 group < groups ++group){ put_int(slots, group * 4, 0) }
   Dict(buffer_new(capacity * 16), slots, groups - 1, 0, 0, capacity)
}

@inline
fn dict_len(dict d) int { d.count }

;; Entries by number

@inline
fn dict_end(dict d) int { d.end }

@inline
fn dict_key_at(dict d, int entry) any { value_at(d.entries, entry * 2) }

@inline
fn dict_value_at(dict d, int entry) any { value_at(d.entries, entry * 2 + 1) }

@inline
fn dict_hash_at(dict d, int entry) int { u32_at(d.slots, (d.mask + 1) * 8 + entry) }

@inline
fn dict_is_live(dict d, int entry) bool { !is_absent(dict_key_at(d, entry)) }

;; Groups. A set of slots is a mask within `SLOTS_IN_USE`.

@inline
fn group_control(dict d, int group) int { int_at(d.slots, group * 4) }

@inline
fn hash_tag(int key_hash) int { (key_hash >> 23) | 0x80 }

@inline
fn overflow_bit(int key_hash) int { (1 << 48) << (hash_tag(key_hash) & 15) }

;; The slots with the tag of this hash, and now and then another that is in use.
@inline
fn tagged_slots(int control, int key_hash) int {
   def int differences = control ^^ (hash_tag(key_hash) * LOW_BITS)
   (differences - LOW_BITS) & ~differences & SLOTS_IN_USE
}

@inline
fn first_slot(int group, int slots) int { group * 8 + 2 + (trailing_zeros(slots) >> 3) }

@inline
fn first_entry(dict d, int group, int slots) int { u32_at(d.slots, first_slot(group, slots)) }

;; Finding

;; The number of the entry for `key`. If there is none, the complement of the key's hash, which is
;; negative and is what `dict_insert` needs.
@inline
fn dict_find(dict d, any key) int {
   if is_int(key) { return dict_find_int(d, as_int(key)) }
   if is_str(key) { return dict_find_str(d, as_str(key)) }
   dict_find_hashed(d, short_hash(hash(key)), key)
}

;; Nearly every search ends at its first candidate, or has none. Without a loop, engines need no
;; frame to speak of for those.
@noinline
fn dict_find_int(dict d, int key) int {
   def int key_hash = short_hash(key)
   def int group = key_hash & d.mask
   def int control = group_control(d, group)
   def int slots = tagged_slots(control, key_hash)
   if slots != 0 {
      def int entry = first_entry(d, group, slots)
      if is_immediate_int(dict_key_at(d, entry), key) { return entry }
   } elif (control & overflow_bit(key_hash)) == 0 {
      return ~key_hash
   }
   dict_search_int(d, key_hash, key)
}

@inline
fn is_immediate_int(any value, int n) bool {
   (bits_of(value) & 1) != 0 && (bits_of(value) >> 1) == n
}

;; The three searches differ in how they compare keys, so that a program with int or string keys
;; does not reach the equality of containers.
@noinline
fn dict_search_int(dict d, int key_hash, int key) int {
   for(mut int group = key_hash & d.mask true group = (group + 1) & d.mask){
      def int control = group_control(d, group)
      for(mut int slots = tagged_slots(control, key_hash) slots != 0 slots = slots & (slots - 1)){
         def int entry = first_entry(d, group, slots)
         if equals_int(dict_key_at(d, entry), key) { return entry }
      }
      if (control & overflow_bit(key_hash)) == 0 { break }
   }
   ~key_hash
}

@noinline
fn dict_find_str(dict d, str key) int {
   def int key_hash = str_hash(key)
   for(mut int group = key_hash & d.mask true group = (group + 1) & d.mask){
      def int control = group_control(d, group)
      for(mut int slots = tagged_slots(control, key_hash) slots != 0 slots = slots & (slots - 1)){
         def int entry = first_entry(d, group, slots)
         if equals_str(dict_key_at(d, entry), key) { return entry }
      }
      if (control & overflow_bit(key_hash)) == 0 { break }
   }
   ~key_hash
}

@noinline
fn dict_find_hashed(dict d, int key_hash, any key) int {
   for(mut int group = key_hash & d.mask true group = (group + 1) & d.mask){
      def int control = group_control(d, group)
      for(mut int slots = tagged_slots(control, key_hash) slots != 0 slots = slots & (slots - 1)){
         def int entry = first_entry(d, group, slots)
         if dict_hash_at(d, entry) == key_hash && equal(dict_key_at(d, entry), key) { return entry }
      }
      if (control & overflow_bit(key_hash)) == 0 { break }
   }
   ~key_hash
}

@inline
fn dict_has(dict d, any key) bool { dict_find(d, key) >= 0 }

@inline
fn dict_get(dict d, any key, any fallback) any {
   def int entry = dict_find(d, key)
   entry < 0 ? fallback : dict_value_at(d, entry)
}

;; Adding

@inline
fn dict_set(dict d, any key, any value) {
   def int entry = dict_find(d, key)
   if entry < 0 {
      dict_insert(d, ~entry, key, value)
   } else {
      put_value(d.entries, entry * 2 + 1, value)
   }
}

;; Adds a key that the dict lacks. `room` goes down even when a removed slot is used again, so some
;; groups have never been full, and every search ends.
@noinline
fn dict_insert(dict d, int key_hash, any key, any value) {
   if d.room == 0 { dict_adopt(d, dict_rebuilt(d, d.count + (d.count >> 1) + 1)) }
   def int entry = d.end
   mut int group = key_hash & d.mask
   while (~group_control(d, group) & SLOTS_IN_USE) == 0 {
      put_int(d.slots, group * 4, group_control(d, group) | overflow_bit(key_hash))
      group = (group + 1) & d.mask
   }
   def int control = group_control(d, group)
   def int free = ~control & SLOTS_IN_USE
   put_int(d.slots, group * 4, control | (hash_tag(key_hash) << (trailing_zeros(free) - 7)))
   put_u32(d.slots, first_slot(group, free), entry)
   put_u32(d.slots, (d.mask + 1) * 8 + entry, key_hash)
   put_value(d.entries, entry * 2, key)
   put_value(d.entries, entry * 2 + 1, value)
   d.entries.traced = entry * 2 + 2
   d.end = entry + 1
   d.count += 1
   d.room -= 1
}

;; A dict with the same entries, none removed, and room for `wanted` in all.
@noinline
fn dict_rebuilt(dict d, int wanted) dict {
   def dict rebuilt = dict_with_room(wanted)
   for(mut entry = 0 entry < d.end ++entry){
      if !dict_is_live(d, entry) { continue }
      dict_insert(rebuilt, dict_hash_at(d, entry), dict_key_at(d, entry), dict_value_at(d, entry))
   }
   rebuilt
}

fn dict_adopt(dict d, dict source) {
   d.entries = source.entries
   d.slots = source.slots
   d.mask = source.mask
   d.count = source.count
   d.end = source.end
   d.room = source.room
}

fn dict_copy(dict d) dict { dict_rebuilt(d, d.count) }

;; Removing

@inline
fn dict_remove(dict d, any key, any fallback) any {
   def int entry = dict_find(d, key)
   if entry < 0 { return fallback }
   def any value = dict_value_at(d, entry)
   dict_remove_at(d, entry)
   value
}

;; Leaves the last entry live.
fn dict_remove_at(dict d, int entry) {
   def int key_hash = dict_hash_at(d, entry)
   mut int group = key_hash & d.mask
   mut int slots = tagged_slots(group_control(d, group), key_hash)
   while slots == 0 || first_entry(d, group, slots) != entry {
      slots = slots & (slots - 1)
      if slots != 0 { continue }
      group = (group + 1) & d.mask
      slots = tagged_slots(group_control(d, group), key_hash)
   }
   put_int(d.slots, group * 4, group_control(d, group) & ~(0xff << (trailing_zeros(slots) - 7)))
   put_value(d.entries, entry * 2, absent())
   put_value(d.entries, entry * 2 + 1, nil)
   d.count -= 1
   while d.end > 0 && !dict_is_live(d, d.end - 1) { d.end -= 1 }
}

fn dict_clear(dict d) { dict_adopt(d, dict_new(0)) }

;; Listing

fn dict_keys(dict d) list { dict_column(d, 0) }

fn dict_values(dict d) list { dict_column(d, 1) }

;; Cold, so that the three ways to append are not inlined into it.
@cold
fn dict_column(dict d, int column) list {
   def list items = list_new(d.count)
   for(mut entry = 0 entry < d.end ++entry){
      if dict_is_live(d, entry) { list_append(items, value_at(d.entries, entry * 2 + column)) }
   }
   items
}
