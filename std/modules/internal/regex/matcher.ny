;; Runs the steps of a regular expression by backtracking. Its choices are on a list, not on the
;; call stack, so a long text cannot overflow that. Positions count code points.

use std.internal.regex.program (Step, regex)
use std.internal.regex.syntax (Place)

def int _LINE_FEED = 0x0a
def int _FAILED = -1

struct regex_match {
   regex _regex,
   str _subject,
   list<int> _spans,
   fn _text(self m) str { f"<match {m._spans[0]}..{m._spans[1]}>" }
}

;; The trail holds pairs: a step and a position to come back to, or `~register` and its old value.
struct _Run {
   list<Step> steps,
   str text,
   int size,
   bool whole,
   list<int> registers,
   list<int> trail,
}

;; The first match that starts from `first` to `last`. With `whole`, it must end with the text.
fn find(regex r, str text, int first, int last, bool whole) ?regex_match {
   def _Run run = _Run(r._steps, text, text.count(), whole, [-1] * r._registers, [])
   for start in first..min(last, run.size) {
      if _execute(run, 0, start) != _FAILED { return regex_match(r, text, run.registers) }
   }
   nil
}

;; -1 outside the text.
@inline
fn _code_at(_Run run, int at) int {
   if !rt.less_unsigned(at, run.size) { return -1 }
   run.size == run.text.len ? rt.str_byte(run.text, at) : run.text.ord_at(at)
}

fn _set(_Run run, int register, int value) {
   run.trail.append(~register).append(run.registers[register])
   run.registers[register] = value
}

;; Gives the position where the steps from `step` succeed. A failure undoes all that they did.
fn _execute(_Run run, int step, int at) int {
   def int base = run.trail.len
   while true {
      mut int next = step + 1
      match run.steps[step] {
         Step.Consume(bounds, negated, caseless) -> {
            def int code = _code_at(run, at)
            at = code >= 0 && _is_member(bounds, code, caseless) != negated ? at + 1 : _FAILED
         }
         Step.Check(place) -> { if !_is_at(run, place, at) { at = _FAILED } }
         Step.Save(register) -> _set(run, register, at)
         Step.Fork(other) -> run.trail.append(other).append(at)
         Step.Jump(target) -> { next = target }
         Step.StartLoop(register) -> {
            _set(run, register, 0)
            _set(run, register + 1, -1)
         }
         Step.TestLoop(register, least, most, greedy, exit) -> {
            def int passes = run.registers[register]
            if passes >= most || (passes >= least && at == run.registers[register + 1]) {
               next = exit
            } elif passes >= least {
               run.trail.append(greedy ? exit : next).append(at)
               if !greedy { next = exit }
            }
         }
         Step.CountPass(register, least) -> {
            if run.registers[register] >= least { _set(run, register + 1, at) }
            _set(run, register, run.registers[register] + 1)
         }
         Step.Commit(after) -> { at, next = _execute_once(run, next, at), after }
         Step.Peek(back, negated, after) -> {
            def bool found = at >= back && _execute_once(run, next, at - back) != _FAILED
            at, next = found != negated ? at : _FAILED, after
         }
         Step.Again(number, caseless) -> { at = _after_repeating(run, number, caseless, at) }
         Step.Accept if run.whole && at != run.size -> { at = _FAILED }
         _ -> { return at }
      }
      step = next
      while at == _FAILED {
         if run.trail.len == base { return _FAILED }
         def int value = run.trail.pop()
         step = run.trail.pop()
         if step < 0 { run.registers[~step] = value } else { at = value }
      }
   }
   _FAILED
}

;; As `_execute`, but forgets the choices that it leaves open. What it wrote can still be undone.
fn _execute_once(_Run run, int step, int at) int {
   def list<int> trail = run.trail
   mut int kept = trail.len
   def int end = _execute(run, step, at)
   for entry in range(kept, trail.len, 2) {
      if trail[entry] >= 0 { continue }
      trail[kept] = trail[entry]
      trail[kept + 1] = trail[entry + 1]
      kept += 2
   }
   rt.list_truncate(trail, kept)
   end
}

fn _is_member(list<int> bounds, int code, bool caseless) bool {
   if !caseless { return _is_within(bounds, code) }
   _is_within(bounds, code.ascii_lower()) || _is_within(bounds, code.ascii_upper())
}

fn _is_within(list<int> bounds, int code) bool {
   for(mut at = 0 at < bounds.len at += 2){
      if code >= bounds[at] && code <= bounds[at + 1] { return true }
   }
   false
}

fn _is_word(int code) bool { code.ascii_is_alnum() || code == "_".ord() }

fn _is_at(_Run run, Place place, int at) bool {
   def int before = _code_at(run, at - 1)
   def int after = _code_at(run, at)
   match place {
      Place.TextStart -> at == 0
      Place.TextEnd -> at == run.size
      Place.LineStart -> at == 0 || before == _LINE_FEED
      Place.LineEnd -> at == run.size || after == _LINE_FEED
      Place.LastLineEnd -> at == run.size || (at == run.size - 1 && after == _LINE_FEED)
      Place.WordEdge -> _is_word(before) != _is_word(after)
      Place.NotWordEdge -> _is_word(before) == _is_word(after)
   }
}

;; Where the text of a group ends if it stands at `at` once more.
fn _after_repeating(_Run run, int number, bool caseless, int at) int {
   def int start = run.registers[2 * number]
   def int size = run.registers[2 * number + 1] - start
   if start < 0 || size < 0 { return _FAILED }
   for offset in range(size) {
      def int wanted = _code_at(run, start + offset)
      def int found = _code_at(run, at + offset)
      if caseless ? wanted.ascii_lower() != found.ascii_lower() : wanted != found { return _FAILED }
   }
   at + size
}
