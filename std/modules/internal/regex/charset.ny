;; Sets of code points.

def int LAST_CODE = 0x10_ffff
def int _CASE_BIT = 0x20

;; `ascii` has a 1 for each member below 128. Other code points are looked for in `bounds`, which
;; holds the first and the last of each range.
struct Charset { bytes ascii, list<int> bounds, bool negated }

fn of_ranges(list<int> bounds, bool negated, bool caseless) Charset {
   def bytes ascii = bytes(128)
   for at in range(0, bounds.len, 2) {
      for code in bounds[at]..min(bounds[at + 1], 127) {
         ascii[code] = 1
         if caseless && code.ascii_is_alpha() { ascii[code ^^ _CASE_BIT] = 1 }
      }
   }
   if negated {
      for code in range(128) { ascii[code] = 1 - ascii[code] }
   }
   Charset(ascii, bounds, negated)
}

;; Whether it may have a member beyond ASCII.
fn is_wide(Charset members) bool {
   for bound in members.bounds {
      if bound > 127 { return true }
   }
   members.negated
}

;; Its member if it has just one, and that is ASCII; else -1.
fn sole_byte(Charset members) int {
   def list<int> bounds = members.bounds
   if bounds.len != 2 || bounds[0] != bounds[1] || is_wide(members) { return -1 }
   members.ascii[bounds[0] ^^ _CASE_BIT] == 0 ? bounds[0] : -1
}

;; The size of the code point at `offset` if it is a member, and else 0.
@inline
fn width_of_member(Charset members, str text, int offset) int {
   if offset >= text.len { return 0 }
   def int byte = rt.str_byte(text, offset)
   if byte < 128 { return rt.peek8(rt.bytes_data(members.ascii) + byte) }
   _width_of_wide_member(members, text, offset)
}

@noinline
fn _width_of_wide_member(Charset members, str text, int offset) int {
   def bool is_listed = _is_within(members.bounds, rt.str_code_at(text, offset))
   is_listed != members.negated ? rt.str_width_at(text, offset) : 0
}

fn _is_within(list<int> bounds, int code) bool {
   for(mut at = 0 at < bounds.len at += 2){
      if code >= bounds[at] && code <= bounds[at + 1] { return true }
   }
   false
}
