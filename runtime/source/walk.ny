;; Walking two nested values in step, without recursion. Once a walk has been long enough to
;; suspect a cycle, it notes each pair of containers that it enters, and enters none twice: either
;; that pair was equal, or it is still being compared and will show its difference there.

;; The next pair to compare is the children of `left` and `right` at `at`.
struct Walk { any left, any right, any outer, any entered, int at, int descents }

;; A place to resume.
struct Bookmark { any left, any right, any outer, int at }

;; A set of pairs of identities, in open addressing. Zero marks a free place.
struct Pairs { Buffer words, int mask, int count }

extern "intrinsic" {
   fn as_bookmark(any value) Bookmark
   fn as_pairs(any value) Pairs
}

def int UNNOTED_DESCENTS = 256

@inline
fn walk_new(any left, any right) Walk { Walk(left, right, nil, nil, 0, 0) }

@noinline
fn walk_into(Walk walk, any left, any right) {
   walk.descents += 1
   if walk.descents > UNNOTED_DESCENTS {
      if is_nil(walk.entered) { walk.entered = Pairs(buffer_zeroed(64 * 16), 63, 0) }
      if !pairs_add(as_pairs(walk.entered), bits_of(left), bits_of(right)) { return }
   }
   walk.outer = Bookmark(walk.left, walk.right, walk.outer, walk.at)
   walk.left = left
   walk.right = right
   walk.at = 0
}

;; Goes back to the enclosing pair, and tells whether there is one.
@noinline
fn walk_out(Walk walk) bool {
   if is_nil(walk.outer) { return false }
   def Bookmark place = as_bookmark(walk.outer)
   walk.left = place.left
   walk.right = place.right
   walk.outer = place.outer
   walk.at = place.at
   true
}

;; Tells whether the pair is new.
fn pairs_add(Pairs pairs, int left, int right) bool {
   if pairs.count * 2 > pairs.mask { pairs_grow(pairs) }
   mut int at = short_hash(scramble(left) + right) & pairs.mask
   while int_at(pairs.words, at * 2) != 0 {
      def bool same_left = int_at(pairs.words, at * 2) == left
      if same_left && int_at(pairs.words, at * 2 + 1) == right { return false }
      at = (at + 1) & pairs.mask
   }
   put_int(pairs.words, at * 2, left)
   put_int(pairs.words, at * 2 + 1, right)
   pairs.count += 1
   true
}

@cold
fn pairs_grow(Pairs pairs) {
   def Buffer old = pairs.words
   def int places = pairs.mask + 1
   pairs.words = buffer_zeroed(places * 2 * 16)
   pairs.mask = places * 2 - 1
   pairs.count = 0
   for(mut at = 0 at < places ++at){
      if int_at(old, at * 2) != 0 { pairs_add(pairs, int_at(old, at * 2), int_at(old, at * 2 + 1)) }
   }
}
