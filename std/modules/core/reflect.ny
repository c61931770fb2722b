;; Describing and comparing values at run time.

use std.prelude (
   type, to_str, repr, eq, add, sub, mul, div, len, contains, get, set, set_idx, index_read, slice,
   append, pop, extend, keys, values, items,
)

;; A container that holds itself has no finite shape, so no `max_depth` goes past this.
def int _DEEPEST = 64

fn type_shape(any x, int max_depth = 6) str {
   "The type with its contents, down to `max_depth` levels: `dict<str, list<int|float>>`."
   if max_depth <= 0 { return type(x) }
   def int below = min(max_depth, _DEEPEST) - 1
   if is_list(x) || is_set(x) { return f"{type(x)}<{_union_of_shapes(values(x), below)}>" }
   if is_dict(x) {
      return f"dict<{_union_of_shapes(keys(x), below)}, {_union_of_shapes(values(x), below)}>"
   }
   if is_tuple(x) { return "tuple<" + join(_shapes(values(x), below), ", ") + ">" }
   type(x)
}

fn _shapes(list parts, int depth) list<str> {
   def list<str> shapes = []
   for part in parts { shapes.append(type_shape(part, depth)) }
   shapes
}

fn _union_of_shapes(list parts, int depth) str {
   if parts.len == 0 { return "empty" }
   def list<str> distinct = values(set(_shapes(parts, depth)))
   join(distinct, "|")
}

fn _alternatives(any spec) list { is_list(spec) || is_tuple(spec) ? values(spec) : [spec] }

fn is_shape(any x, any spec, int max_depth = 6) bool {
   "Whether `type_shape(x)` is the string `spec`, or one in the list `spec`."
   _alternatives(spec).contains(type_shape(x, max_depth))
}

@like(x)
fn require_shape(any x, any spec, any msg = "shape check failed", int max_depth = 6) any {
   "Returns `x` if `is_shape(x, spec)`, and otherwise panics with `msg` and both shapes."
   if is_shape(x, spec, max_depth) { return x }
   def str wanted = join(_alternatives(spec), "|")
   panic(f"{msg}: expected {wanted}, got {type_shape(x, max_depth)}")
}

@like(x)
fn assert_shape(any x, any spec, any msg = "shape check failed", int max_depth = 6) any {
   "The same as `require_shape`."
   require_shape(x, spec, msg, max_depth)
}

fn hash(any x) int {
   "A number that equal values share. An int hashes to itself."
   rt.hash(x)
}

fn list_eq(any a, any b) bool {
   "`a == b`."
   a == b
}

fn dict_eq(any a, any b) bool {
   "`a == b`."
   a == b
}

fn set_eq(any a, any b) bool {
   "`a == b`."
   a == b
}
