;; Turns the tree of a regular expression into steps for the matcher. A counted repeat is written
;; out, so that what happens after a step depends on no counter, and the matcher can remember it.

use std.internal.regex.charset (Charset)
use std.internal.regex.tree (Node, Place, UNBOUNDED)
use std.internal.regex.charset as charset
use std.internal.regex.syntax as syntax
use std.internal.regex.tree as tree

;; The most nodes that a pattern may have, with its repeats written out.
def int _MOST_NODES = 250_000

enum Step {
   Consume(Charset members),
   ;; Goes on, and comes back to `other` if that fails. If not `greedy`, the other way round.
   Fork(int other, bool greedy),
   ;; A short cut for the greedy loop over one class that follows it, which ends at `exit`.
   Sweep(Charset members, int most, int exit),
   ;; Registers 0 and 1 hold the span of the match, and the next pairs those of the groups.
   Save(int register),
   Jump(int target),
   Check(Place place),
   ;; Around an optional pass of a loop. One that consumed nothing is the last, and goes to `exit`.
   BeginPass,
   EndPass(int exit),
   ;; The choices between these two are not tried again once the second is reached.
   BeginAtomic,
   EndAtomic,
   ;; Runs the steps that follow, up to a `Return`, and goes on at `next`.
   Peek(int back, bool negated, int next),
   Return,
   Again(int number, bool caseless),
   Accept,
}

struct regex {
   str _source,
   list<Step> _steps,
   int _groups,
   dict<str, int> _names,
   ;; What a match can start with, and the text that it must start with.
   bytes _first_bytes,
   str _prefix = "",
   ;; How many of the first steps do nothing but consume a byte of the prefix.
   int _prefix_steps = 0,
   int _nodes = 0,
   bool _looks_around = false,
   bool _refers_back = false,
   fn _text(self r) str { f"<regex {r._source}>" }
}

fn compile(str source, int flags) regex {
   def syntax.Parser parser = syntax.Parser(source, 0, flags, 0, [], {})
   def Node root = syntax.parse(parser)
   def regex r = regex(source, [], parser.groups, parser.names, tree.first_bytes(root))
   _emit(r, root)
   r._steps.append(Step.Accept)
   _find_prefix(r)
   r
}

fn _find_prefix(regex r) {
   def rt.Text prefix = rt.text_new()
   for step, at in r._steps {
      match step {
         Step.Consume(members) if charset.sole_byte(members) >= 0 -> {
            if at == r._prefix_steps { r._prefix_steps += 1 }
            rt.text_byte(prefix, charset.sole_byte(members))
         }
         Step.Save(_) -> nil
         Step.Check(_) -> nil
         _ -> { break }
      }
   }
   r._prefix = rt.text_finish(prefix)
}

;; Holds the place of a step whose target is not known yet.
fn _reserve(regex r) int { r._steps.append(Step.Return).len - 1 }

fn _emit(regex r, Node node) {
   r._nodes += 1
   if r._nodes > _MOST_NODES {
      panic(f"invalid regex {repr(r._source)}: too large once its repeats are written out")
   }
   def list<Step> steps = r._steps
   match node {
      Node.Class(members) -> steps.append(Step.Consume(members))
      Node.At(place) -> steps.append(Step.Check(place))
      Node.Sequence(parts) -> { for part in parts { _emit(r, part) } }
      Node.Choice(options) -> _emit_choice(r, options)
      Node.Repeat(inner, least, most, greedy) -> _emit_repeat(r, inner, least, most, greedy)
      Node.Group(number, inner) -> {
         _emit_between(r, Step.Save(2 * number), inner, Step.Save(2 * number + 1))
      }
      Node.Atomic(inner) -> _emit_between(r, Step.BeginAtomic, inner, Step.EndAtomic)
      Node.Look(inner, back, negated) -> {
         r._looks_around = true
         def int peek = steps.len
         _emit_between(r, Step.Return, inner, Step.Return)
         steps[peek] = Step.Peek(back, negated, steps.len)
      }
      Node.Reference(number, caseless) -> {
         r._refers_back = true
         steps.append(Step.Again(number, caseless))
      }
   }
}

fn _emit_between(regex r, Step before, Node inner, Step after) {
   r._steps.append(before)
   _emit(r, inner)
   r._steps.append(after)
}

fn _emit_choice(regex r, list<Node> options) {
   def list<int> exits = []
   for at in range(options.len - 1) {
      def int fork = _reserve(r)
      _emit(r, options[at])
      exits.append(_reserve(r))
      r._steps[fork] = Step.Fork(r._steps.len, true)
   }
   _emit(r, options[-1])
   for exit in exits { r._steps[exit] = Step.Jump(r._steps.len) }
}

fn _emit_repeat(regex r, Node inner, int least, int most, bool greedy) {
   def ?Charset swept = match inner {
      Node.Class(members) if greedy -> members
      _ -> nil
   }
   ;; `x+` needs `x` only once, or else nested loops would double in size at each level.
   if most == UNBOUNDED && least > 0 && swept == nil && !tree.can_be_empty(inner) {
      for _ in range(least - 1) { _emit(r, inner) }
      r._steps.append(Step.Jump(r._steps.len + 2))
      return _emit_optional_passes(r, inner, UNBOUNDED, greedy)
   }
   for _ in range(least) { _emit(r, inner) }
   if least == most { return }
   def int passes = most == UNBOUNDED ? UNBOUNDED : most - least
   if swept == nil { return _emit_optional_passes(r, inner, passes, greedy) }
   def int sweep = _reserve(r)
   _emit_optional_passes(r, inner, passes, greedy)
   r._steps[sweep] = Step.Sweep(swept, passes, r._steps.len)
}

fn _emit_optional_passes(regex r, Node inner, int passes, bool greedy) {
   def list<Step> steps = r._steps
   def bool can_be_empty = tree.can_be_empty(inner)
   def list<int> forks = []
   def list<int> ends = []
   for _ in range(passes == UNBOUNDED ? 1 : passes) {
      forks.append(_reserve(r))
      if can_be_empty { steps.append(Step.BeginPass) }
      _emit(r, inner)
      if can_be_empty { ends.append(_reserve(r)) }
   }
   if passes == UNBOUNDED { steps.append(Step.Jump(forks[0])) }
   for fork in forks { steps[fork] = Step.Fork(steps.len, greedy) }
   for end in ends { steps[end] = Step.EndPass(steps.len) }
}
