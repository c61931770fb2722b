;; Keeps the work of a search in bounds.
;;
;; Plain backtracking is fastest on ordinary input, so a search starts with it. Once it has done
;; much more work than the stretch of text that it has seen accounts for, it remembers each fork
;; that fails, and never tries that fork at that offset again. That makes the rest linear. The
;; memory is dropped when the search leaves the stretch behind.

use std.internal.regex.program (regex)

;; Plain backtracking may take this many steps for each byte, and up to `_MOST_EXTRA_STEPS` more for
;; a long pattern. A stretch counts as at least `_SHORTEST_STRETCH` bytes.
def int _STEPS_PER_BYTE = 32
def int _MOST_EXTRA_STEPS = 512
def int _SHORTEST_STRETCH = 16

;; Remembering cannot make look-around or back-references linear, so those have a limit.
def int _STEP_LIMIT = 10_000_000
def int _STEP_LIMIT_PER_BYTE = 1000
def int _STEPS_BETWEEN_REVIEWS = 256

;; A page of the memory has a byte for each of 64 offsets.
def int _PAGE_BITS = 6
def int _PAGE_MASK = 63

struct Effort {
   regex pattern,
   int limit,
   int steps = 0,
   int next_review = 0,
   int stretch_start = 0,
   int stretch_end = 0,
   int steps_before_stretch = 0,
   ;; Nil while backtracking is plain.
   ?dict<int, bytes> pages = nil,
}

fn for_search(regex r, str text) Effort { Effort(r, _STEP_LIMIT + _STEP_LIMIT_PER_BYTE * text.len) }

@inline
fn begin_attempt(Effort effort, int offset) {
   if offset <= effort.stretch_end { return }
   effort.stretch_start = offset
   effort.steps_before_stretch = effort.steps
   effort.pages = nil
}

;; Counts steps that got as far as `offset`.
@inline
fn spend(Effort effort, int steps, int offset) {
   effort.steps += steps
   effort.stretch_end = max(effort.stretch_end, offset)
   if effort.steps > effort.next_review { _review(effort) }
}

@noinline
fn _review(Effort effort) {
   def regex r = effort.pattern
   if (r._looks_around || r._refers_back) && effort.steps > effort.limit {
      panic(f"the regex {repr(r._source)} reached its limit of {effort.limit} steps")
   }
   effort.next_review = effort.steps + _STEPS_BETWEEN_REVIEWS
   ;; With a back-reference, whether a fork fails depends on what the groups hold.
   if r._refers_back || remembers(effort) { return }
   def int stretch = max(effort.stretch_end - effort.stretch_start, _SHORTEST_STRETCH)
   def int allowed = stretch * (_STEPS_PER_BYTE + min(r._steps.len, _MOST_EXTRA_STEPS))
   if effort.steps - effort.steps_before_stretch > allowed { effort.pages = {} }
}

@inline
fn remembers(Effort effort) bool { effort.pages != nil }

fn _page_key(int state, int offset) int { (state << (32 - _PAGE_BITS)) | (offset >> _PAGE_BITS) }

;; Notes that a fork failed, and that the failure went on to undo `cuts` atomic groups around it.
fn remember(Effort effort, int state, int offset, int cuts) {
   def dict<int, bytes> pages = effort.pages ?? {}
   def int key = _page_key(state, offset)
   if !pages.contains(key) { pages[key] = bytes(_PAGE_MASK + 1) }
   pages[key][offset & _PAGE_MASK] = cuts + 1
}

;; The `cuts` of the fork's failure, or -1 if it is not known to fail.
fn recall(Effort effort, int state, int offset) int {
   def dict<int, bytes> pages = effort.pages ?? {}
   def ?bytes page = pages[_page_key(state, offset)]
   page == nil ? -1 : page[offset & _PAGE_MASK] - 1
}
