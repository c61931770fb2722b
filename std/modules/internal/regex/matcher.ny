;; Runs the steps of a regular expression by backtracking. Its choices are on a list, not on the
;; call stack, so a long text cannot overflow that. Offsets count bytes.

use std.internal.regex.charset (Charset)
use std.internal.regex.effort (Effort)
use std.internal.regex.program (Step, regex)
use std.internal.regex.tree (Place)
use std.internal.regex.charset as charset
use std.internal.regex.effort as effort

def int _LINE_FEED = 0x0a
def int _FAILED = -1

;; A state is the number of a step. Above that it counts the loops around the step whose current
;; pass has consumed nothing yet. With an offset, it decides all that follows.
def int _STEP_MASK = 0xff_ffff
def int _ONE_EMPTY_PASS = 0x100_0000

;; What a failure finds on the trail. Each entry is two ints: its kind below a subject, and a value.
enum _Entry {
   ;; A state and an offset to go on from.
   _CHOICE,
   ;; A state, and the offsets at which a sweep began and now ends, in the two halves of the value.
   _SWEEP,
   ;; A register and its old value.
   _UNDO,
   ;; The state and the offset of a fork, both of whose ways have now failed.
   _FORK,
   _ATOMIC_BEGUN,
   _ATOMIC_ENDED,
}
def int _KIND_BITS = 3
def int _KIND_MASK = 7

struct regex_match {
   regex _regex,
   str _subject,
   list<int> _offsets,
   fn _text(self m) str { f"<match {position(m, 0)}..{position(m, 1)}>" }
}

;; What a register holds, in code points.
fn position(regex_match m, int register) int {
   def int offset = m._offsets[register]
   offset < 0 ? -1 : rt.str_index_of(m._subject, offset)
}

;; All the matches in one text share a search, so that finding them all is linear too.
struct Search {
   regex pattern,
   str text,
   bool must_reach_end,
   Effort spent,
   list<int> registers,
   list<int> trail,
   ;; Where the next match may start.
   int from = 0,
   ;; Where `_backtrack` says to go on.
   int resumed_state = 0,
}

fn search(regex r, str text, bool must_reach_end) Search {
   Search(r, text, must_reach_end, effort.for_search(r, text), [-1] * (2 * r._groups + 2), [])
}

;; The next match that does not overlap the one before.
fn next_match(Search s) ?regex_match {
   def bool is_anchored = match s.pattern._steps[0] {
      Step.Check(place) -> place == Place.TextStart
      _ -> false
   }
   if is_anchored { return s.from == 0 ? match_at_start(s) : nil }
   mut int start = _next_candidate(s.pattern, s.text, s.from)
   while start != _FAILED {
      def ?regex_match found = _attempt(s, start, s.pattern._prefix_steps)
      if found != nil { return found }
      start = _next_candidate(s.pattern, s.text, _after(s.text, start))
   }
   nil
}

@inline
fn _next_candidate(regex r, str text, int from) int {
   if from > text.len { return _FAILED }
   if r._prefix.len > 0 { return rt.str_find(text, r._prefix, from) }
   def ptr first_bytes = rt.bytes_data(r._first_bytes)
   mut int at = from
   while at < text.len && rt.peek8(first_bytes + rt.str_byte(text, at)) == 0 { at += 1 }
   at
}

fn match_at_start(Search s) ?regex_match { _attempt(s, 0, 0) }

;; The first `known` steps are sure to consume a byte each.
fn _attempt(Search s, int start, int known) ?regex_match {
   effort.begin_attempt(s.spent, start)
   def int end = _execute(s, known, start + known)
   if end == _FAILED { return nil }
   def list<int> offsets = s.registers
   offsets[0] = start
   offsets[1] = end
   s.from = max(end, _after(s.text, start))
   s.registers = [-1] * offsets.len
   rt.list_truncate(s.trail, 0)
   regex_match(s.pattern, s.text, offsets)
}

;; The offset of the next code point, or one past the end.
@inline
fn _after(str text, int offset) int {
   offset + (offset < text.len ? rt.str_width_at(text, offset) : 1)
}

@inline
fn _before(str text, int offset) int {
   rt.str_byte(text, offset - 1) < 0x80 ? offset - 1 : _before_wide(text, offset)
}

@noinline
fn _before_wide(str text, int offset) int {
   for width in 2..min(offset, 4) {
      if rt.str_width_at(text, offset - width) == width { return offset - width }
   }
   offset - 1
}

;; Going forward

@inline
fn _push(Search s, _Entry kind, int subject, int value) {
   def int code = kind
   s.trail.append((subject << _KIND_BITS) | code).append(value)
}

;; The state at another step, with nothing consumed on the way.
@inline
fn _moved(int state, int step) int { (state & ~_STEP_MASK) | step }

;; Gives the offset where the steps from `state` succeed. A failure undoes all that they did.
fn _execute(Search s, int state, int at) int {
   def list<Step> steps = s.pattern._steps
   def int base = s.trail.len
   while true {
      mut int next = state + 1
      mut int reached = at
      mut int cuts = 0
      match steps[state & _STEP_MASK] {
         Step.Consume(members) -> {
            def int width = charset.width_of_member(members, s.text, at)
            next, reached = next & _STEP_MASK, width == 0 ? _FAILED : at + width
         }
         Step.Fork(other, greedy) -> {
            cuts = effort.remembers(s.spent) ? _enter_fork(s, state, at) : -1
            if cuts >= 0 {
               reached = _FAILED
            } else {
               _push(s, _CHOICE, greedy ? _moved(state, other) : next, at)
               if !greedy { next = _moved(state, other) }
            }
         }
         Step.Sweep(members, most, exit) -> {
            if !effort.remembers(s.spent) {
               reached = _sweep(s, members, most, _moved(state, exit), at)
               next = reached > at ? exit : _moved(state, exit)
            }
         }
         Step.Save(register) -> {
            _push(s, _UNDO, register, s.registers[register])
            s.registers[register] = at
         }
         Step.Jump(target) -> { next = _moved(state, target) }
         Step.Check(place) -> { if !_is_at(s.text, place, at) { reached = _FAILED } }
         Step.Accept if s.must_reach_end && at != s.text.len -> { reached = _FAILED }
         Step.Accept, Step.Return -> { return at }
         Step.BeginPass -> { next += _ONE_EMPTY_PASS }
         Step.EndPass(exit) -> {
            if state >= _ONE_EMPTY_PASS { next = _moved(state - _ONE_EMPTY_PASS, exit) }
         }
         Step.BeginAtomic -> _push(s, _ATOMIC_BEGUN, 0, 0)
         Step.EndAtomic -> _push(s, _ATOMIC_ENDED, 0, 0)
         Step.Peek(back, negated, exit) -> {
            if _peek(s, next & _STEP_MASK, at, back) == negated { reached = _FAILED }
            next = _moved(state, exit)
         }
         Step.Again(number, caseless) -> {
            reached = _after_repeating(s, number, caseless, at)
            if reached > at { next = next & _STEP_MASK }
         }
      }
      if reached == _FAILED {
         reached = _backtrack(s, base, cuts, at)
         if reached == _FAILED { break }
         next = s.resumed_state
      }
      state, at = next, reached
   }
   _FAILED
}

;; As `effort.recall`. A fork that is not known to fail is put on the trail, to be noted if it does.
@noinline
fn _enter_fork(Search s, int state, int at) int {
   def int cuts = effort.recall(s.spent, state, at)
   if cuts < 0 { _push(s, _FORK, state, at) }
   cuts
}

;; Consumes all the members that it may, and leaves one entry for all the ways to give some back.
fn _sweep(Search s, Charset members, int most, int exit, int start) int {
   def str text = s.text
   mut int at = start
   for _ in range(most) {
      def int width = charset.width_of_member(members, text, at)
      if width == 0 { break }
      at += width
   }
   if at > start { _push(s, _SWEEP, exit, (start << 32) | at) }
   effort.spend(s.spent, at - start, at)
   at
}

;; Whether the steps of a look-around succeed. It keeps none of their choices, but the groups that
;; they set can still be undone.
@noinline
fn _peek(Search s, int step, int at, int back) bool {
   effort.spend(s.spent, min(back, at) + 1, at)
   for _ in range(back) {
      if at == 0 { return false }
      at = _before(s.text, at)
   }
   def list<int> trail = s.trail
   mut int kept = trail.len
   def int end = _execute(s, step, at)
   if end == _FAILED { return false }
   effort.spend(s.spent, trail.len - kept + end - at, end)
   for entry in range(kept, trail.len, 2) {
      if (trail[entry] & _KIND_MASK) != _UNDO { continue }
      trail[kept] = trail[entry]
      trail[kept + 1] = trail[entry + 1]
      kept += 2
   }
   rt.list_truncate(trail, kept)
   true
}

fn is_word(int byte) bool { byte.ascii_is_alnum() || byte == 0x5f }

fn _is_at(str text, Place place, int at) bool {
   def int left = at == 0 ? -1 : rt.str_byte(text, at - 1)
   def int right = at == text.len ? -1 : rt.str_byte(text, at)
   match place {
      Place.TextStart -> at == 0
      Place.TextEnd -> at == text.len
      Place.LineStart -> at == 0 || left == _LINE_FEED
      Place.LineEnd -> at == text.len || right == _LINE_FEED
      Place.LastLineEnd -> at == text.len || (at == text.len - 1 && right == _LINE_FEED)
      Place.WordEdge -> is_word(left) != is_word(right)
      Place.NotWordEdge -> is_word(left) == is_word(right)
   }
}

;; Where the text of a group ends if it stands at `at` once more.
@noinline
fn _after_repeating(Search s, int number, bool caseless, int at) int {
   def str text = s.text
   mut int original = s.registers[2 * number]
   def int stop = s.registers[2 * number + 1]
   if original < 0 || stop < original { return _FAILED }
   while original < stop {
      if at == text.len { return _FAILED }
      def int wanted = rt.str_code_at(text, original)
      def int found = rt.str_code_at(text, at)
      if caseless ? wanted.ascii_lower() != found.ascii_lower() : wanted != found { return _FAILED }
      original, at = _after(text, original), _after(text, at)
      effort.spend(s.spent, 1, at)
   }
   at
}

;; Going back

;; Unwinds the trail to its latest choice and gives the offset of that, or fails at `base`. It
;; passes over the choices inside `cuts` atomic groups, and inside any that has ended.
fn _backtrack(Search s, int base, int cuts, int failed_at) int {
   def list<int> trail = s.trail
   while trail.len > base {
      effort.spend(s.spent, 1, failed_at)
      def int value = trail.pop()
      def int head = trail.pop()
      def int subject = head >> _KIND_BITS
      def _Entry kind = head & _KIND_MASK
      match kind {
         _CHOICE -> {
            s.resumed_state = subject
            if cuts == 0 { return value }
         }
         _SWEEP -> {
            if cuts == 0 { return _give_back(s, subject, value >> 32, value & 0xffff_ffff) }
         }
         _UNDO -> { s.registers[subject] = value }
         _FORK -> effort.remember(s.spent, subject, value, cuts)
         _ATOMIC_BEGUN -> { cuts = max(cuts - 1, 0) }
         _ATOMIC_ENDED -> { cuts += 1 }
      }
   }
   _FAILED
}

;; Shortens a sweep by one code point, and by more while the step after it would fail at once.
@inline
fn _give_back(Search s, int exit, int start, int end) int {
   def str text = s.text
   mut int at = _before(text, end)
   match s.pattern._steps[exit & _STEP_MASK] {
      Step.Consume(wanted) -> {
         while at > start && charset.width_of_member(wanted, text, at) == 0 {
            at = _before(text, at)
         }
      }
      _ -> nil
   }
   if at > start { _push(s, _SWEEP, exit, (start << 32) | at) }
   s.resumed_state = at > start ? exit & _STEP_MASK : exit
   at
}
