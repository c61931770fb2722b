;; The tree of a regular expression, and what can be told from it about the texts that it matches.

use std.internal.regex.charset (Charset)
use std.internal.regex.charset as charset

def int UNBOUNDED = 0x7fff_ffff_ffff_ffff

enum Place { TextStart, TextEnd, LineStart, LineEnd, LastLineEnd, WordEdge, NotWordEdge }

enum Node {
   Class(Charset members),
   At(Place place),
   Sequence(list<Node> parts),
   Choice(list<Node> options),
   Group(int number, Node inner),
   Repeat(Node inner, int least, int most, bool greedy),
   Atomic(Node inner),
   ;; Tries `inner` from `back` code points before here, and consumes nothing.
   Look(Node inner, int back, bool negated),
   Reference(int number, bool caseless),
}

fn can_be_empty(Node node) bool {
   match node {
      Node.Class(_) -> false
      Node.Sequence(parts) -> {
         for part in parts {
            if !can_be_empty(part) { return false }
         }
         true
      }
      Node.Choice(options) -> {
         for option in options {
            if can_be_empty(option) { return true }
         }
         false
      }
      Node.Group(_, inner) -> can_be_empty(inner)
      Node.Repeat(inner, least, _, _) -> least == 0 || can_be_empty(inner)
      Node.Atomic(inner) -> can_be_empty(inner)
      _ -> true
   }
}

;; A 1 for each byte at which a match may start. If one byte beyond ASCII has it then all do, so a
;; scan never stops inside a code point.
fn first_bytes(Node node) bytes {
   def bytes firsts = bytes(256)
   if can_be_empty(node) { _mark_from(firsts, 0) } else { _mark_first(firsts, node) }
   firsts
}

fn _mark_from(bytes firsts, int lowest) {
   for byte in range(lowest, 256) { firsts[byte] = 1 }
}

fn _mark_first(bytes firsts, Node node) {
   match node {
      Node.Class(members) -> {
         for byte in range(128) { firsts[byte] = firsts[byte] | members.ascii[byte] }
         if charset.is_wide(members) { _mark_from(firsts, 128) }
      }
      Node.Sequence(parts) -> {
         for part in parts {
            _mark_first(firsts, part)
            if !can_be_empty(part) { break }
         }
      }
      Node.Choice(options) -> { for option in options { _mark_first(firsts, option) } }
      Node.Group(_, inner) -> _mark_first(firsts, inner)
      Node.Repeat(inner, _, _, _) -> _mark_first(firsts, inner)
      Node.Atomic(inner) -> _mark_first(firsts, inner)
      Node.Reference(_, _) -> _mark_from(firsts, 0)
      _ -> nil
   }
}
