;; Turns the tree of a regular expression into steps for the matcher.

use std.internal.regex.syntax (Node, Place)
use std.internal.regex.syntax as syntax

;; Registers 0 and 1 hold the span of the match, and the next pairs those of the groups. After them
;; each loop has a pair: its count, and where its latest optional pass began.
enum Step {
   Consume(list<int> bounds, bool negated, bool caseless),
   Check(Place place),
   Save(int register),
   ;; Goes on, and comes back to `other` if that fails.
   Fork(int other),
   Jump(int target),
   StartLoop(int register),
   ;; Goes on to the `CountPass` that follows, or to `exit`.
   TestLoop(int register, int least, int most, bool greedy, int exit),
   CountPass(int register, int least),
   ;; These two run the steps that follow, up to a `Return`, and go on at `next`.
   Commit(int next),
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
   int _registers,
   fn _text(self r) str { f"<regex {r._source}>" }
}

fn compile(str source, int flags) regex {
   def syntax.Parser parser = syntax.Parser(source, 0, flags, 0, [], {})
   def Node tree = syntax.parse(parser)
   def regex r = regex(source, [], parser.groups, parser.names, 2 * parser.groups + 2)
   _emit(r, Node.Group(0, tree))
   r._steps.append(Step.Accept)
   r
}

;; Holds the place of a step whose target is not known yet.
fn _reserve(regex r) int { r._steps.append(Step.Return).len - 1 }

fn _emit(regex r, Node node) {
   def list<Step> steps = r._steps
   match node {
      Node.Class(bounds, negated, caseless) -> steps.append(Step.Consume(bounds, negated, caseless))
      Node.At(place) -> steps.append(Step.Check(place))
      Node.Reference(number, caseless) -> steps.append(Step.Again(number, caseless))
      Node.Sequence(parts) -> { for part in parts { _emit(r, part) } }
      Node.Choice(options) -> _emit_choice(r, options)
      Node.Repeat(inner, least, most, greedy) -> _emit_loop(r, inner, least, most, greedy)
      Node.Group(number, inner) -> {
         steps.append(Step.Save(2 * number))
         _emit(r, inner)
         steps.append(Step.Save(2 * number + 1))
      }
      Node.Atomic(inner) -> steps.put(_emit_subroutine(r, inner), Step.Commit(steps.len))
      Node.Look(inner, back, negated) -> {
         steps.put(_emit_subroutine(r, inner), Step.Peek(back, negated, steps.len))
      }
   }
}

;; Gives the place of the step that is to call it.
fn _emit_subroutine(regex r, Node inner) int {
   def int call = _reserve(r)
   _emit(r, inner)
   r._steps.append(Step.Return)
   call
}

fn _emit_choice(regex r, list<Node> options) {
   def list<int> exits = []
   for option in options.take(options.len - 1) {
      def int fork = _reserve(r)
      _emit(r, option)
      exits.append(_reserve(r))
      r._steps[fork] = Step.Fork(r._steps.len)
   }
   _emit(r, options[-1])
   for exit in exits { r._steps[exit] = Step.Jump(r._steps.len) }
}

fn _emit_loop(regex r, Node inner, int least, int most, bool greedy) {
   def int register = r._registers
   r._registers += 2
   r._steps.append(Step.StartLoop(register))
   def int test = _reserve(r)
   r._steps.append(Step.CountPass(register, least))
   _emit(r, inner)
   r._steps.append(Step.Jump(test))
   r._steps[test] = Step.TestLoop(register, least, most, greedy, r._steps.len)
}
