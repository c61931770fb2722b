;; Dicts. `entries` holds keys and values in turn, in the order of insertion; a removed entry keeps
;; its place, with an absent key, until the next rebuild.
;;
;; `slots` is an index into it: `mask + 1` words of 32 bits, probed linearly and at most half full.
;; A slot in use holds `SLOT_IN_USE`, the bits of the hash above the mask, and the entry's number,
;; so most misses never look at an entry. After the slots comes the hash of each entry, which spares
;; a rebuild from looking at keys.

struct Dict { Buffer entries, Buffer slots, int mask, int count, int end, int room }

def int SLOT_EMPTY = 0
def int SLOT_REMOVED = 1
def int SLOT_IN_USE = 0x80000000

def int LARGEST_HINT = 0x100000
def int MAX_ENTRIES = 0x4000000

fn dict_new(int hint) dict { dict_with_room(int_min(hint, LARGEST_HINT)) }

fn dict_with_room(int count) dict {
   if count > MAX_ENTRIES { out_of_memory() }
   def int capacity = count <= 4 ? 4 : 1 << bit_length(count - 1)
   Dict(buffer_new(capacity * 16), buffer_zeroed(capacity * 12), capacity * 2 - 1, 0, 0, capacity)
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
fn dict_hash_at(dict d, int entry) int { u32_at(d.slots, d.mask + 1 + entry) }

@inline
fn dict_is_live(dict d, int entry) bool { !is_absent(dict_key_at(d, entry)) }

;; Finding

;; The number of the entry for `key`. If there is none, the complement of the key's hash, which is
;; negative and is what `dict_insert` needs.
@inline
fn dict_find(dict d, any key) int {
   if is_int(key) { return dict_find_int(d, as_int(key)) }
   if is_str(key) { return dict_find_str(d, as_str(key)) }
   dict_find_hashed(d, short_hash(hash(key)), key)
}

@inline
fn slot_mark(dict d, int key_hash) int { (key_hash & ~d.mask) | SLOT_IN_USE }

;; The three searches differ in how they compare keys, so that a program with int or string keys
;; does not reach the equality of containers.
@noinline
fn dict_find_int(dict d, int key) int {
   def int key_hash = short_hash(key)
   def int mark = slot_mark(d, key_hash)
   mut int at = key_hash & d.mask
   while u32_at(d.slots, at) != SLOT_EMPTY {
      def int entry = u32_at(d.slots, at) ^^ mark
      if entry <= d.mask && equals_int(dict_key_at(d, entry), key) { return entry }
      at = (at + 1) & d.mask
   }
   ~key_hash
}

@noinline
fn dict_find_str(dict d, str key) int {
   def int key_hash = str_hash(key)
   def int mark = slot_mark(d, key_hash)
   mut int at = key_hash & d.mask
   while u32_at(d.slots, at) != SLOT_EMPTY {
      def int entry = u32_at(d.slots, at) ^^ mark
      if entry <= d.mask && equals_str(dict_key_at(d, entry), key) { return entry }
      at = (at + 1) & d.mask
   }
   ~key_hash
}

@noinline
fn dict_find_hashed(dict d, int key_hash, any key) int {
   def int mark = slot_mark(d, key_hash)
   mut int at = key_hash & d.mask
   while u32_at(d.slots, at) != SLOT_EMPTY {
      def int entry = u32_at(d.slots, at) ^^ mark
      if entry <= d.mask && equal(dict_key_at(d, entry), key) { return entry }
      at = (at + 1) & d.mask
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

;; Adds a key that the dict lacks. `room` goes down even when a removed slot is used again, so it
;; bounds both the entries and the slots that are not empty.
@noinline
fn dict_insert(dict d, int key_hash, any key, any value) {
   if d.room == 0 { dict_adopt(d, dict_rebuilt(d, d.count + (d.count >> 1) + 1)) }
   def int entry = d.end
   mut int at = key_hash & d.mask
   while u32_at(d.slots, at) >= SLOT_IN_USE { at = (at + 1) & d.mask }
   put_u32(d.slots, at, slot_mark(d, key_hash) | entry)
   put_u32(d.slots, d.mask + 1 + entry, key_hash)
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
   def int slot = slot_mark(d, key_hash) | entry
   mut int at = key_hash & d.mask
   while u32_at(d.slots, at) != slot { at = (at + 1) & d.mask }
   def bool ends_run = u32_at(d.slots, (at + 1) & d.mask) == SLOT_EMPTY
   put_u32(d.slots, at, ends_run ? SLOT_EMPTY : SLOT_REMOVED)
   put_value(d.entries, entry * 2, absent())
   put_value(d.entries, entry * 2 + 1, nil)
   d.count -= 1
   while d.end > 0 && !dict_is_live(d, d.end - 1) { d.end -= 1 }
}

fn dict_clear(dict d) { dict_adopt(d, dict_new(0)) }

;; Listing

fn dict_keys(dict d) list { dict_column(d, 0) }

fn dict_values(dict d) list { dict_column(d, 1) }

fn dict_column(dict d, int column) list {
   def list items = list_new(d.count)
   for(mut entry = 0 entry < d.end ++entry){
      if dict_is_live(d, entry) { list_append(items, value_at(d.entries, entry * 2 + column)) }
   }
   items
}
